"""Questions to a database, from Python. Each answer has the keys of its command's JSON."""

import logging
from collections.abc import Iterator, Sequence
from datetime import date
from typing import Any, Literal, get_args

from arena.api.errors import UsageError, suggest
from arena.api.limits import check_number
from arena.results.choices import Outcome, Table
from arena.results.dates import read_time
from arena.results.replay import move_rows
from arena.tournament import storage
from arena.tournament.storage import File, Which
from arena_db.queries import export, history, matches, scores, sql, stats, tournaments
from arena_db.records import Row

_MAX_LIMIT = 10**12

log = logging.getLogger("arena")


class Database:
    """A database file: `path`, or else `ARENA_DB`, or else `arena.db`. Nothing here changes it.

    A tournament is given by its id or its name, and by default is the latest.
    """

    def __init__(self, path: File = None) -> None:
        self.path = storage.database_path(path)

    def tournaments(self) -> list[Row]:
        """Every tournament, newest first."""
        with storage.reading(self.path) as connection:
            return tournaments.listing(connection)

    def history(
        self,
        *,
        agent: str | None = None,
        opponent: str | None = None,
        game: str | None = None,
        tournament: Which = None,
        outcome: Outcome | None = None,
        since: str | date | None = None,
        until: str | date | None = None,
        version: str | None = None,
        limit: int | None = 20,
    ) -> list[Row]:
        """Matches from all tournaments, newest first."""
        check_number("limit", limit, 1, _MAX_LIMIT)
        _check_choice("outcome", outcome, Outcome)
        with storage.reading(self.path) as connection:
            wanted = history.Filter(
                agent,
                opponent,
                game,
                None if tournament is None else tournaments.find(connection, tournament),
                outcome,
                None if since is None else read_time(since),
                None if until is None else read_time(until, end_of_day=True),
                version,
            )
            return list(history.history(connection, wanted, limit))

    def moves(self, match: int) -> list[Row]:
        """A match's moves, each with its agent and its search's figures."""
        with storage.reading(self.path) as connection:
            record = matches.load(connection, match).record
        return move_rows(match, record, record.moves)

    def standings(
        self, tournament: Which = None, *, game: str | None = None, anchor: str | None = None
    ) -> list[Row]:
        """The entrants of a tournament, or of all the tournaments of a game, rated and ranked.

        Only rows of one `group` can be compared. Its mean Elo is 0, or else its `anchor`'s is.
        """
        from arena.ratings.standings import standings
        from arena.results.fields import load_fields

        if game is not None and tournament is not None:
            raise UsageError(
                "--game rates all of a game's tournaments", hint="drop it or the tournament"
            )
        with storage.reading(self.path) as connection:
            if game is None:
                stored = tournaments.load(connection, tournaments.find(connection, tournament))
                if stored.status != "finished":
                    log.warning(f"tournament {stored.id} is unfinished; `arena resume` goes on")
                fields = load_fields(connection, [stored.id])
            else:
                fields = load_fields(connection, scores.tournaments_of(connection, game))
        return standings(fields, anchor)

    def sprt(self, tournament: Which = None) -> Row:
        """Where a sequential test stands. Its `verdict` is None until it has ended."""
        from arena.tournament.formats.sequential_test import SequentialTest

        with storage.reading(self.path) as connection:
            found = tournaments.find(connection, tournament)
            return {"tournament": found} | SequentialTest.restore(connection, found).report()

    def config(self, tournament: Which = None) -> str:
        """The text of a tournament file that would play a tournament again."""
        from arena.tournament.config.writing import config_text
        from arena.tournament.plan import from_json

        with storage.reading(self.path) as connection:
            stored = tournaments.load(connection, tournaments.find(connection, tournament))
        return config_text(from_json(stored.record.plan))

    def crosstable(self, tournament: Which = None) -> list[Row]:
        """How each agent did against each other."""
        with storage.reading(self.path) as connection:
            return scores.crosstable(connection, tournaments.find(connection, tournament))

    def stats(
        self, tournament: Which = None, *, by: Literal["agent", "phase"] = "agent"
    ) -> list[Row]:
        """Each agent's search statistics, as means over its moves, whole or by phase."""
        _check_choice("grouping", by, Literal["agent", "phase"])
        with storage.reading(self.path) as connection:
            found = tournaments.find(connection, tournament)
            return stats.stats(connection, found, by_phase=by == "phase")

    def sql(self, query: str, parameters: Sequence[Any] = ()) -> Iterator[Row]:
        """The rows of a read-only query, streamed. `parameters` fill its `?` marks."""
        with storage.reading(self.path) as connection:
            yield from sql.sql(connection, query, parameters)

    def export(self, table: Table = "results", tournament: Which = None) -> Iterator[Row]:
        """A table's rows, streamed, from one tournament or by default from all."""
        _check_choice("table", table, Table)
        with storage.reading(self.path) as connection:
            found = None if tournament is None else tournaments.find(connection, tournament)
            yield from export.export(connection, table, found)


def _check_choice(kind: str, choice: str | None, choices: Any) -> None:
    if choice is not None and choice not in get_args(choices):
        raise UsageError(f"there is no {kind} {choice!r}", hint=suggest(choice, get_args(choices)))
