"""A person's match, played out and stored as a tournament of one."""

import sys
from dataclasses import replace
from typing import TextIO

from arena.api.errors import ArenaError, UsageError
from arena.api.game import AnyGame
from arena.api.limits import Limits
from arena.discovery.objects import Plugins, interface_in, paths_in
from arena.match.pool import close_pool
from arena.match.referee import Referee, take_seat
from arena.match.spec import MatchSpec
from arena.match.steps import Opening, reach, seen_by
from arena.process.isolation import Isolation
from arena.study.analysis import flags_for
from arena.study.play.person import COMMANDS, Console, EndOfInput, Person, PersonLeft
from arena.study.play.takeback import Script, ScriptedSeat, Takeback, take_back
from arena.tournament import storage
from arena.tournament.entrants import PERSON
from arena.tournament.execution import Execution
from arena.tournament.formats.format import Pairing
from arena.tournament.plan import Plan
from arena.tournament.positions import read_opening
from arena.tournament.resolve import resolve
from arena.tournament.storage import File
from arena.tournament.versions import Versions
from arena_db.records import EntrantRecord, MatchRecord
from arena_db.writer import Writer, add_tournament

_PERSON = EntrantRecord(PERSON, PERSON, plugin="", options={}, fingerprint="", limits={})
"""An empty `plugin` marks a stored entrant as a person."""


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
    plugins: Plugins = (),
    keys: TextIO | None = None,
    screen: TextIO | None = None,
) -> int | None:
    """Let a person play from `seat`, with `agent` in every other. Returns the stored match's id.

    A match that the person leaves is not stored, and has no id.
    """
    plan = Plan(
        game,
        [] if agent is None else [agent],
        seed=seed,
        limits=limits or Limits(),
        opening_plies=0,
        isolation=isolation,
        plugins=paths_in(plugins),
        **interface_in(plugins)._asdict(),
    )
    resolved = resolve(plan, person=seat)
    rules, seats = resolved.game, resolved.entrants
    opening = read_opening(rules, position, moves)
    if rules.is_over(reach(rules, opening)[0]):
        raise UsageError("the game is over here", hint="give an earlier position")
    agents = replace(resolved, entrants=seats[:seat] + seats[seat + 1 :])
    Execution(storage.database_path(db)).prepare(agents)
    versions = Versions(resolved, storage.database_path(db))
    with storage.writing(db):  # A database that can't take the match says so before it is played.
        pass
    (spec,) = resolved.specs([Pairing(1, 1, tuple(range(rules.players)))])
    spec = spec._replace(opening=opening)
    console = Console(keys or sys.stdin, screen or sys.stdout)
    person = Person(console, spec.game, seats[seat], [each.label for each in seats])
    console.say(f"You have seat {seat} in {spec.game.text}. {COMMANDS}")
    try:
        record = _referee(spec, person, seat)
    except (PersonLeft, KeyboardInterrupt) as reason:
        reached = Opening(opening.position, tuple(seen.move for seen in person.history))
        console.draw("\nThe match is unfinished, and is not stored.")
        if reached.moves and not rules.hidden:
            console.draw(f"To go on from here, add: {flags_for(reached)}")
        if isinstance(reason, EndOfInput):
            raise ArenaError(
                "the input ended before the match did", hint="type `quit` to leave"
            ) from None
        if isinstance(reason, PersonLeft):
            return None
        raise
    finally:
        close_pool()
    match = _store(versions, seat, record, db)
    if record.ending == "error":
        raise ArenaError(
            f"the game failed: {record.logs[0].message}", hint=f"see `arena show {match}`"
        )
    _show_the_end(rules, record, person, seat)
    for result in record.results:
        forfeit = f" ({result.forfeit})" if result.forfeit else ""
        outcome = f"{result.outcome}{forfeit}, " if rules.players > 1 else ""
        console.say(f"{result.agent}: {outcome}payoff {result.payoff:g}")
    console.say(f"Stored as match {match}; `arena show {match}` replays it.")
    return match


def _referee(spec: MatchSpec, person: Person, seat: int) -> MatchRecord:
    script: Script = []
    while True:
        seats = [
            person if index == seat else take_seat(spec.game, entrant, spec.isolation)
            for index, entrant in enumerate(spec.seats)
        ]
        scripted = [ScriptedSeat(each, index, script) for index, each in enumerate(seats)]
        try:
            return Referee(spec, scripted).run()
        except (Takeback, PersonLeft) as reason:
            for each in seats:
                each.finish(None)
            if isinstance(reason, PersonLeft):
                raise
            take_back(script, seat)


def _store(versions: Versions, seat: int, record: MatchRecord, db: File) -> int:
    entrants = versions.entrant_records()
    entrants[seat] = _PERSON
    with storage.writing(db) as connection:
        with connection.begin():
            tournament = add_tournament(connection, versions.tournament_record()._replace(size=1))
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
