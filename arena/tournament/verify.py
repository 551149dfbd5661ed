"""Checks a stored tournament: every move against the rules, and every repeatable match again."""

import logging
from collections.abc import Iterator
from contextlib import closing
from itertools import chain, zip_longest
from typing import NamedTuple

from sqlalchemy import Connection

from arena.api.errors import UsageError, summarise
from arena.api.game import CHANCE, AnyGame
from arena.api.limits import is_timed
from arena.discovery.catalog import Catalog
from arena.discovery.objects import Plugins
from arena.discovery.spec import prepared_game
from arena.executors.batches import Batches
from arena.match import scoring
from arena.match.steps import Opening, reach
from arena.tournament import storage
from arena.tournament.execution import Execution
from arena.tournament.formats.format import ResultsSoFar
from arena.tournament.progress import progress_bar
from arena.tournament.resolve import restore
from arena.tournament.storage import File, Which
from arena.tournament.stored_game import stored_game
from arena.tournament.versions import Versions
from arena_db.queries import matches, tournaments
from arena_db.queries.tournaments import StoredTournament
from arena_db.records import MatchRecord, MoveRecord

log = logging.getLogger("arena")


class Discrepancy(NamedTuple):
    match: int
    agent: str | None
    """The agent that did not repeat, if it is an agent's doing."""
    problem: str


class Verification(NamedTuple):
    checked: int
    replayed: int
    discrepancies: list[Discrepancy]


def verify(
    tournament: Which = None,
    *,
    db: File = None,
    jobs: int | None = None,
    progress: bool = False,
    plugins: Plugins = (),
) -> Verification:
    """Check a tournament's moves against the rules, and replay its matches that had no time limit.

    :param tournament: a tournament's id or name. By default the latest.
    :param db: the database's path. By default `ARENA_DB`, or else `arena.db`.
    :param jobs: the number of worker processes. By default one for each core.
    :param progress: whether to show a progress bar on standard error.
    :param plugins: where its drop-ins are now, if they have moved, and any objects that played.
    :returns: how many matches were `checked` and `replayed`, and the `discrepancies`.
    :raises UsageError: if there is no such tournament, or one of its plugins is missing.
    """
    execution = Execution(storage.database_path(db), jobs)
    with storage.reading(db) as connection:
        stored = tournaments.load(connection, tournaments.find(connection, tournament))
        if not all(entrant.plugin for entrant in stored.entrants):
            return _verify_rules(connection, stored, plugins)
        resolved = restore(stored, plugins, db)
        if changes := Versions(resolved, execution.database).changes_since(stored):
            log.warning(f"{changes} since it played, which may be why a match does not repeat")
        executor = execution.executor_for(resolved)
        timed = {each.label for each in resolved.entrants if is_timed(each.limits)}
        ids, found, repeatable = list(matches.ids_of(connection, stored.id)), [], {}
        for id_ in ids:
            record = matches.load(connection, id_).record
            if problem := _against_the_rules(resolved.game, record):
                found.append(Discrepancy(id_, None, problem))
            elif _is_repeatable(record, timed):
                repeatable[record.number] = id_
        schedule = resolved.format.schedule(ResultsSoFar(connection, stored.id))
        specs = resolved.specs(each for each in schedule.pairings if each.number in repeatable)
        with (
            progress_bar(len(repeatable), "match", shown=progress) as bar,
            closing(executor),
            closing(executor.run(Batches(specs, len(repeatable)))) as stream,
        ):
            for again in chain.from_iterable(stream):
                first = matches.load(connection, id_ := repeatable[again.number]).record
                if difference := next(differences(first, again), None):
                    found.append(Discrepancy(id_, *difference))
                bar.update()
    return Verification(len(ids), len(repeatable), sorted(found, key=lambda each: each.match))


def _verify_rules(
    connection: Connection, stored: StoredTournament, plugins: Plugins
) -> Verification:
    """A person's match can't be played again, so it is checked only against the rules."""
    game = prepared_game(stored_game(stored.record, Catalog(plugins)), "referee")
    (id_,) = matches.ids_of(connection, stored.id)
    problem = _against_the_rules(game, matches.load(connection, id_).record)
    return Verification(1, 0, [Discrepancy(id_, None, problem)] if problem else [])


def _against_the_rules(game: AnyGame, record: MatchRecord) -> str | None:
    try:
        state, steps = reach(game, Opening(record.position, tuple(m.move for m in record.moves)))
        seats = [None if seat == CHANCE else seat for taken in steps for seat in taken.movers]
        if seats != [move.seat for move in record.moves]:
            return "a move is stored under the wrong seat"
        if record.ending != "played":
            return None
        if not game.is_over(state):
            return "its moves do not end the game"
        payoffs = scoring.final_payoffs(game, state)
    except UsageError as error:
        return error.problem
    except Exception as error:
        return None if record.ending == "error" else f"the game fails: {summarise(error)}"
    if payoffs != [result.payoff for result in record.results]:
        return f"the rules give the payoffs {payoffs}"
    if scoring.outcomes(scoring.places(payoffs, ()), ()) != [r.outcome for r in record.results]:
        return "its outcomes do not follow from its payoffs"
    return None


def _is_repeatable(record: MatchRecord, timed: set[str]) -> bool:
    return record.ending != "error" and not any(
        result.agent in timed or result.forfeit in ("timeout", "memory")
        for result in record.results
    )


def differences(first: MatchRecord, again: MatchRecord) -> Iterator[tuple[str | None, str]]:
    """How two records of one match differ. The first difference names the agent at fault."""
    for then, now in zip(first.results, again.results, strict=True):
        if then.agent != now.agent:
            yield None, f"the schedule puts {now.agent} in seat {now.seat}"
    for before, after in zip_longest(first.moves, again.moves):
        if before and after and _describe_move(before) != _describe_move(after):
            is_agents = before.seconds is not None or after.seconds is not None
            agent = first.results[before.seat or 0].agent if is_agents else None
            was, is_now = _describe_move(before), _describe_move(after)
            yield agent, f"ply {before.ply} was {was} and is now {is_now}"
    for then, now in zip(first.results, again.results, strict=True):
        if then.forfeit != now.forfeit:
            was, is_now = then.forfeit or "none", now.forfeit or "none"
            yield then.agent, f"its forfeit was {was} and is now {is_now}"
    if first.results != again.results or len(first.moves) != len(again.moves):
        yield None, "it ends differently"


def _describe_move(move: MoveRecord) -> str:
    return move.move if move.nodes is None else f"{move.move} after {move.nodes:,} nodes"
