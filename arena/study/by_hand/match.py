"""A person's match, played out and stored as a tournament of one."""

import secrets
import sys
from collections.abc import Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import TextIO

from arena import storage
from arena.discovery.catalog import Catalog
from arena.discovery.recipe import prepared_game
from arena.errors import ArenaError, UsageError
from arena.game import AnyGame
from arena.isolation import Isolation
from arena.limits import Limits, check_number, settle_limits
from arena.match.referee import Referee
from arena.match.seats import dismiss_residents, take_seat
from arena.match.spec import Contestant, MatchSpec
from arena.positions import read_opening
from arena.replay import Opening, reach, seen_by
from arena.storage import File
from arena.study.analysis import flags_for
from arena.study.by_hand.person import COMMANDS, Console, Departure, EndOfInput, Person
from arena.study.by_hand.takeback import Script, ScriptedSeat, Takeback, take_back
from arena.tournament.fixtures import SEED_BITS, Fixtures
from arena.tournament.plan import Entrant, Plan
from arena.tournament.venue import Venue
from arena_db.records import EntrantRecord, MatchRecord
from arena_db.writer import Writer, add_tournament

PERSON = EntrantRecord("person", "person", plugin="", options={}, fingerprint="", limits={})
"""No plugin stands behind this entrant, and that is how others know it."""


def play(
    game: str,
    agent: str | None = None,
    *,
    seat: int = 0,
    position: str | None = None,
    moves: str = "",
    limits: Limits | None = None,
    seed: int | None = None,
    isolation: Isolation = "process",
    db: File = None,
    plugins: Sequence[str | PathLike[str]] = (),
    keys: TextIO | None = None,
    screen: TextIO | None = None,
) -> int | None:
    """Let a person play from `seat`, with `agent` in every other. Returns the stored match's id.

    A match that the person leaves is not stored, and has no id.
    """
    seed = secrets.randbits(SEED_BITS) if seed is None else seed
    paths = [Path(path).resolve() for path in plugins]
    plan = Plan(game, seed=seed, limits=limits or Limits(), isolation=isolation, plugins=paths)
    fixtures = _draw_up(plan, agent, seat)
    rules, seats = fixtures.game, fixtures.contestants
    opening = read_opening(rules, position, moves)
    if rules.is_over(reach(rules, opening)[0]):
        raise UsageError("the game is over here; give an earlier position")
    agents = replace(fixtures, contestants=seats[:seat] + seats[seat + 1 :])
    Venue(storage.database_path(db), jobs=None, progress=False).prepare(agents)
    with storage.writing(db):  # A database that can't take the match says so before it is played.
        pass
    spec = MatchSpec(1, 1, fixtures.recipe, seats, opening, seed, rules.max_plies, isolation)
    console = Console(keys or sys.stdin, screen or sys.stdout)
    person = Person(console, spec.game, seats[seat], [each.label for each in seats])
    console.say(f"You have seat {seat} in {spec.game.text}. {COMMANDS}")
    try:
        record = _referee(spec, person, seat)
    except (Departure, KeyboardInterrupt) as reason:
        reached = Opening(opening.position, tuple(seen.move for seen in person.history))
        console.draw("\nThe match is unfinished, and is not stored.")
        if reached.moves and not rules.hidden:
            console.draw(f"To go on from here, add: {flags_for(reached)}")
        if isinstance(reason, EndOfInput):
            raise ArenaError("the input ended before the match did; type `quit` to leave") from None
        if isinstance(reason, Departure):
            return None
        raise
    finally:
        dismiss_residents()
    match = _store(fixtures, seat, record, db)
    if record.ending == "error":
        raise ArenaError(f"the game failed: {record.logs[0].message}; see `arena show {match}`")
    _show_the_end(rules, record, person, seat)
    for result in record.results:
        forfeit = f" ({result.forfeit})" if result.forfeit else ""
        outcome = f"{result.outcome}{forfeit}, " if rules.players > 1 else ""
        console.say(f"{result.agent}: {outcome}payoff {result.payoff:g}")
    console.say(f"Stored as match {match}; `arena show {match}` replays it.")
    return match


def _draw_up(plan: Plan, agent: str | None, seat: int) -> Fixtures:
    """The person's contestant holds the agent that gives the hints."""
    sandboxed = plan.isolation == "sandbox"
    catalog = Catalog(plan.plugins, sandboxed=sandboxed, limits=plan.limits).warn_of_failures()
    recipe = catalog.recipe("game", plan.game)
    game = prepared_game(recipe, "referee")
    check_number("seat", seat, 0, game.players - 1)
    if agent is None and game.players > 1:
        fitting = ", ".join(map(catalog.short_name, catalog.agents_for(game)[:20]))
        raise UsageError(f"name an agent to play against; these can play {game.name}: {fitting}")
    rival = None if agent is None else catalog.player(agent, game)
    aide = Contestant(PERSON.agent, catalog.experts("advise", game)[0], settle_limits(game))
    seats, entrants = [], []
    for index in range(game.players):
        if index == seat or rival is None:
            seats.append(aide)
            entrants.append(Entrant(PERSON.agent))
        else:
            is_one_of_many = game.players > 2 or rival.text == PERSON.agent
            name = f"{rival.text}#{index}" if is_one_of_many else None
            seats.append(Contestant(name or rival.text, rival, settle_limits(game, plan.limits)))
            entrants.append(Entrant(rival.text, name=name))
    settled = replace(
        plan, game=recipe.text, agents=entrants, opening_plies=0, max_plies=game.max_plies
    )
    return Fixtures(settled, catalog, recipe, game, tuple(seats))


def _referee(spec: MatchSpec, person: Person, seat: int) -> MatchRecord:
    script: Script = []
    while True:
        seats = [
            person if index == seat else take_seat(spec.game, contestant, spec.isolation)
            for index, contestant in enumerate(spec.seats)
        ]
        scripted = [ScriptedSeat(each, index, script) for index, each in enumerate(seats)]
        try:
            return Referee(spec, scripted).run()
        except (Takeback, Departure) as reason:
            for each in seats:
                each.finish(None)
            if isinstance(reason, Departure):
                raise
            take_back(script, seat)


def _store(fixtures: Fixtures, seat: int, record: MatchRecord, db: File) -> int:
    entrants = fixtures.entrant_records()
    entrants[seat] = PERSON
    with storage.writing(db) as connection:
        with connection.begin():
            tournament = add_tournament(connection, fixtures.record()._replace(size=1))
            writer = Writer(connection, tournament)
            writer.enter(entrants)
        (match,) = writer.add_matches([record])
        writer.finish()
    return match


def _show_the_end(game: AnyGame, record: MatchRecord, person: Person, seat: int) -> None:
    state, steps = reach(game, Opening(record.position, tuple(m.move for m in record.moves)))
    seen = [each for taken in steps for each in seen_by(game, taken, seat)]
    if news := seen[len(person.history) :]:
        person.show(news, game.view(state, seat))
