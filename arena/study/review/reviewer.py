"""Reviews a match or a tournament: moves out to the workers, verdicts in to the database."""

import math
from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import islice
from typing import NamedTuple, NoReturn

from arena.api.errors import ArenaError
from arena.api.limits import check_number
from arena.discovery.catalog import Catalog
from arena.discovery.objects import Plugins
from arena.discovery.spec import prepared_game
from arena.executors.batches import Batches
from arena.executors.executor import Task
from arena.executors.local import check_jobs, local_executor
from arena.match.steps import Opening, reach
from arena.study.review.horizon import collapses
from arena.study.review.judge import ReviewSettings, judge
from arena.text.tracebacks import describe_error
from arena.tournament import storage
from arena.tournament.progress import progress_bar
from arena.tournament.storage import File, Which
from arena.tournament.stored_game import stored_game
from arena_db.queries import matches, reviews, tournaments
from arena_db.records import Row
from arena_db.verdicts import Verdict, add_verdicts

DEEPER = 10
"""By default the judges get so many times the nodes that any entrant had."""

_CHUNK_MOVES = 10
_MATCHES_AT_ONCE = 50


class Chunk(NamedTuple):
    """A few moves of one match: a worker's task."""

    settings: ReviewSettings
    match: int
    line: Opening
    plies: Sequence[int]
    collapses: set[int]


class _Terms(NamedTuple):
    db: File
    nodes: int | None
    jobs: int | None
    progress: bool
    plugins: Plugins


def review(
    match: int,
    *,
    db: File = None,
    nodes: int | None = None,
    jobs: int | None = None,
    progress: bool = False,
    plugins: Plugins = (),
) -> list[Row]:
    """Judge each move that an agent chose in one match, and store the verdicts.

    :param match: the match's id.
    :param db: the database's path. By default `ARENA_DB`, or else `arena.db`.
    :param nodes: the nodes for each of the judge's searches. By default ten times the entrants'
        most. A stored verdict stands, unless it was made with another budget than the one given
        here.
    :param jobs: the number of worker processes. By default one for each core.
    :param progress: whether to show a progress bar on standard error.
    :param plugins: files or folders of drop-ins to load.
    :returns: a dict for each judged move.
    :raises UsageError: if it is not in the database, or its game's moves can't be judged.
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
    plugins: Plugins = (),
) -> list[Row]:
    """Judge the moves of every match of a tournament, and store the verdicts.

    :param tournament: a tournament's id or name. By default the latest.
    :param db: the database's path. By default `ARENA_DB`, or else `arena.db`.
    :param nodes: as for `review`.
    :param jobs: the number of worker processes. By default one for each core.
    :param progress: whether to show a progress bar on standard error.
    :param plugins: files or folders of drop-ins to load.
    :returns: a dict for each agent, the fewest blunders a move first.
    :raises UsageError: if it is not in the database, or its game's moves can't be judged.
    """
    with storage.reading(db) as connection:
        found = tournaments.find(connection, tournament)
    _judge_the_rest(found, None, _Terms(db, nodes, jobs, progress, plugins))
    with storage.reading(db) as connection:
        return reviews.by_agent(connection, found)


def _judge_the_rest(tournament: int, match: int | None, terms: _Terms) -> None:
    check_number("nodes", terms.nodes, 1, 10**13)
    check_jobs(terms.jobs)
    with storage.reading(terms.db) as connection:
        stored = tournaments.load(connection, tournament)
        backlog = reviews.backlog(connection, tournament, match, terms.nodes)
    if not backlog:
        return
    catalog = Catalog(terms.plugins).warn_of_failures()
    spec = stored_game(stored.record, catalog)
    budgets = [entrant.limits.get("nodes", 0) for entrant in stored.entrants]
    most = max(prepared_game(spec, "referee").default_nodes, *budgets)
    settings = ReviewSettings.for_game(catalog, spec, terms.nodes or DEEPER * most)
    settings.prepare()
    chunks = _chunks(settings, iter(backlog), terms)
    batches = Batches(chunks, sum(math.ceil(count / _CHUNK_MOVES) for count in backlog.values()))
    done, total = 0, sum(backlog.values())
    try:
        with (
            storage.writing(terms.db) as connection,
            progress_bar(total, "move", shown=terms.progress) as bar,
            closing(local_executor(_REVIEW_CHUNK, terms.jobs)) as executor,
            closing(executor.run(batches)) as stream,
        ):
            for finished in stream:
                if verdicts := [verdict for chunk in finished for verdict in chunk]:
                    add_verdicts(connection, verdicts)
                    done += len(verdicts)
                bar.update(len(verdicts))
    except KeyboardInterrupt as interrupt:
        interrupt.add_note(f"{done:,} of {total:,} verdicts are stored; the same command goes on")
        raise


def _chunks(settings: ReviewSettings, ids: Iterator[int], terms: _Terms) -> Iterator[Chunk]:
    """Each step may be taken on another thread, so no connection is held from one to the next."""
    game = settings.rules
    while some := list(islice(ids, _MATCHES_AT_ONCE)):
        with storage.reading(terms.db) as connection:
            loaded = [
                (matches.load(connection, id_), reviews.awaiting(connection, id_, terms.nodes))
                for id_ in some
            ]
        for (id_, _, record), plies in loaded:
            texts, fallen = tuple(move.move for move in record.moves), collapses(game, record)
            for first in range(0, len(plies), _CHUNK_MOVES):
                own = plies[first : first + _CHUNK_MOVES]
                yield Chunk(settings, id_, Opening(record.position, texts[: own[-1]]), own, fallen)


def _review(chunk: Chunk) -> list[Verdict]:
    settings, match, line, plies, fallen = chunk
    try:
        settings.prepare()
        _, steps = reach(settings.rules, line)
        return [
            judge(settings, taken.before, taken.moves[0], match, ply, ply in fallen)
            for ply, taken in enumerate(steps, 1)
            if ply in plies
        ]
    except Exception as error:
        _fail(chunk, describe_error(error))


def _fail(chunk: Chunk, cause: str) -> NoReturn:
    raise ArenaError(f"can't review match {chunk.match}: {cause}")


_REVIEW_CHUNK: Task[Chunk, list[Verdict]] = Task(_review, _fail)
