"""Reviews a match or a tournament: moves out to the workers, verdicts in to the database."""

import math
from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import islice
from os import PathLike
from typing import NamedTuple

from arena import storage
from arena.discovery.catalog import Catalog
from arena.discovery.recipe import prepared_game
from arena.isolation.forfeit import explain
from arena.limits import check_number
from arena.processes.cores import core_count
from arena.progress import progress_bar
from arena.replay import Opening, reach
from arena.storage import File, Which
from arena.study.review.horizon import collapses
from arena.study.review.judge import Panel, judge
from arena.study.stored_game import stored_game
from arena.tournament.venue import MAX_JOBS
from arena.workers.batches import Batches
from arena.workers.pool import work_locally
from arena.workers.worker import Duty
from arena_db.queries import matches, reviews, tournaments
from arena_db.records import Row
from arena_db.verdicts import Verdict, add_verdicts

DEEPER = 10
"""By default the judges get so many times the nodes that any entrant had."""

_STRETCH = 10
_MATCHES_AT_ONCE = 50


class Stretch(NamedTuple):
    """A few moves of one match: a worker's task."""

    panel: Panel
    match: int
    line: Opening
    plies: Sequence[int]
    collapses: set[int]


class _Terms(NamedTuple):
    db: File
    nodes: int | None
    jobs: int | None
    progress: bool
    plugins: Sequence[str | PathLike[str]]


def review(
    match: int,
    *,
    db: File = None,
    nodes: int | None = None,
    jobs: int | None = None,
    progress: bool = False,
    plugins: Sequence[str | PathLike[str]] = (),
) -> list[Row]:
    """Judge each move that an agent chose, and store the verdicts. Returns a row for each.

    A stored verdict stands, unless `nodes` names another budget than it was made with.
    """
    with storage.reading(db) as connection:
        tournament = matches.load(connection, match).tournament
    _judge_the_rest(tournament, match, _Terms(db, nodes, jobs, progress, plugins))
    with storage.reading(db) as connection:
        return reviews.of_match(connection, match)


def review_tournament(
    tournament: Which = None,
    *,
    db: File = None,
    nodes: int | None = None,
    jobs: int | None = None,
    progress: bool = False,
    plugins: Sequence[str | PathLike[str]] = (),
) -> list[Row]:
    """Review every match of a tournament. Returns a row for each agent."""
    with storage.reading(db) as connection:
        found = tournaments.find(connection, tournament)
    _judge_the_rest(found, None, _Terms(db, nodes, jobs, progress, plugins))
    with storage.reading(db) as connection:
        return reviews.by_agent(connection, found)


def _judge_the_rest(tournament: int, match: int | None, terms: _Terms) -> None:
    check_number("nodes", terms.nodes, 1, 10**13)
    check_number("jobs", terms.jobs, 1, MAX_JOBS)
    with storage.reading(terms.db) as connection:
        stored = tournaments.load(connection, tournament)
        backlog = reviews.backlog(connection, tournament, match, terms.nodes)
    if not backlog:
        return
    catalog = Catalog(terms.plugins).warn_of_failures()
    recipe = stored_game(stored.record, catalog)
    budgets = [entrant.limits.get("nodes", 0) for entrant in stored.entrants]
    most = max(prepared_game(recipe, "referee").default_nodes, *budgets)
    panel = Panel.convene(catalog, recipe, terms.nodes or DEEPER * most)
    panel.prepare()
    stretches = _stretches(panel, iter(backlog), terms)
    batches = Batches(stretches, sum(math.ceil(count / _STRETCH) for count in backlog.values()))
    done, total = 0, sum(backlog.values())
    try:
        with (
            storage.writing(terms.db) as connection,
            progress_bar(total, "move", shown=terms.progress) as bar,
            closing(work_locally(_REVIEWING, batches, terms.jobs or core_count())) as deliveries,
        ):
            for delivery in deliveries:
                if verdicts := [verdict for stretch in delivery for verdict in stretch]:
                    add_verdicts(connection, verdicts)
                    done += len(verdicts)
                bar.update(len(verdicts))
    except KeyboardInterrupt as interrupt:
        interrupt.add_note(f"{done:,} of {total:,} verdicts are stored; the same command goes on")
        raise


def _stretches(panel: Panel, ids: Iterator[int], terms: _Terms) -> Iterator[Stretch]:
    """Each step may be taken on another thread, so no connection is held from one to the next."""
    game = prepared_game(panel.game, "referee")
    while some := list(islice(ids, _MATCHES_AT_ONCE)):
        with storage.reading(terms.db) as connection:
            loaded = [
                (matches.load(connection, id_), reviews.awaiting(connection, id_, terms.nodes))
                for id_ in some
            ]
        for (id_, _, record), plies in loaded:
            texts, fallen = tuple(move.move for move in record.moves), collapses(game, record)
            for first in range(0, len(plies), _STRETCH):
                own = plies[first : first + _STRETCH]
                yield Stretch(panel, id_, Opening(record.position, texts[: own[-1]]), own, fallen)


def _review(stretch: Stretch) -> list[Verdict] | str:
    panel, match, line, plies, fallen = stretch
    try:
        panel.prepare()
        _, steps = reach(prepared_game(panel.game, "referee"), line)
        return [
            judge(panel, taken.before, taken.moves[0], match, ply, ply in fallen)
            for ply, taken in enumerate(steps, 1)
            if ply in plies
        ]
    except Exception as error:
        return _failure(stretch, explain(error))


def _failure(stretch: Stretch, cause: str) -> str:
    return f"can't review match {stretch.match}: {cause}"


_REVIEWING: Duty[Stretch, list[Verdict]] = Duty(_review, _failure)
