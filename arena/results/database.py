"""Queries of a database, from Python. Each row has the keys of its command's JSON."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date
from typing import Any, Literal, cast

from arena.api.errors import UsageError
from arena.api.limits import check_number
from arena.discovery.objects import PLUGIN, name_of
from arena.results.choices import Outcome, Table, check_choice
from arena.results.filters import read_filter
from arena.results.formats import bracket_of
from arena.results.replay import move_rows
from arena.results.rows import (
    CrosstableRow,
    MatchRow,
    MoveRow,
    SprtRow,
    StandingRow,
    StatsRow,
    TieRow,
    TournamentRow,
)
from arena.results.tables import Rows, Standings
from arena.tournament import storage
from arena.tournament.choices import Method
from arena.tournament.storage import File, Which
from arena_db.queries import export, history, matches, scores, sql, stats, tournaments
from arena_db.records import Row

_MAX_LIMIT = 10**12

log = logging.getLogger("arena")


class Database:
    """Read-only queries of a database file. Each call opens the file anew.

    :param path: the file. By default, `ARENA_DB` or else `arena.db`.
    """

    def __init__(self, path: File = None) -> None:
        self.path = storage.database_path(path)

    def tournaments(self) -> list[TournamentRow]:
        """List the tournaments.

        :returns: a row for each, newest first.
        :raises ArenaError: if the database is missing or can't be read.
        """
        with storage.reading(self.path) as connection:
            return Rows(cast(list[TournamentRow], tournaments.listing(connection)))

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
    ) -> list[MatchRow]:
        """List the matches that pass every filter given.

        :param agent: an agent in the match: its label, or its bare name for any options.
        :param opponent: another agent in the match, named in the same way.
        :param game: a game with its options, or its bare name for any options.
        :param tournament: an id or a name. By default, all tournaments.
        :param outcome: how the match ended for `agent`, or for any seat if no agent is given.
        :param since: the earliest start: an age such as `7d`, or a date or time, by default in UTC.
        :param until: the latest start, in the same forms. A date counts to its end.
        :param version: the start of the fingerprint of `agent`'s code.
        :param limit: the most rows to return, or None for all.
        :returns: a row for each match, newest first.
        :raises UsageError: if a filter is malformed, or names something that is not stored.
        :raises ArenaError: if the database is missing or can't be read.
        """
        check_number("limit", limit, 1, _MAX_LIMIT)
        _check_labels(agent=agent, opponent=opponent, game=game)
        with storage.reading(self.path) as connection:
            wanted = read_filter(
                connection, agent, opponent, game, tournament, outcome, since, until, version
            )
            return Rows(cast(list[MatchRow], list(history.history(connection, wanted, limit))))

    def moves(self, match: int) -> list[MoveRow]:
        """List a match's moves, each with its agent and its search's statistics.

        :param match: the match's id.
        :returns: a row for each ply, in order.
        :raises UsageError: if there is no such match.
        :raises ArenaError: if the database is missing or can't be read.
        """
        with storage.reading(self.path) as connection:
            match, _, record = matches.load(connection, match)
        return Rows(cast(list[MoveRow], move_rows(match, record, record.moves)))

    def standings(
        self,
        tournament: Which = None,
        *,
        game: str | None = None,
        anchor: str | None = None,
        method: Method | None = None,
    ) -> list[StandingRow]:
        """Rate and rank the entrants of a tournament, or of all the tournaments of a game.

        Only rows of one `group` can be compared, since each group has its own Elo scale.

        :param tournament: an id or a name. By default, the latest.
        :param game: rate all the tournaments of this game together.
        :param anchor: the agent to put at 0 Elo. By default, each group's mean is 0.
        :param method: `elo`, or `nash` for Nash averaging. By default, the tournament's own.
        :returns: a row for each version of each agent, group by group, best first.
        :raises UsageError: if there is no such tournament, game or anchor, or if both
            `tournament` and `game` are given.
        :raises ArenaError: if the database is missing or can't be read.
        """
        from arena.results.standings import game_standings, tournament_standings

        check_choice("method", method, Method)
        _check_labels(game=game, anchor=anchor)
        if game is not None and tournament is not None:
            raise UsageError(
                "--game rates all of a game's tournaments", hint="drop it or the tournament"
            )
        with storage.reading(self.path) as connection:
            if game is None:
                stored = tournaments.load(connection, tournaments.find(connection, tournament))
                if stored.status != "finished":
                    log.warning(f"tournament {stored.id} is unfinished; `arena resume` finishes it")
                rows = tournament_standings(connection, stored, anchor, method)
            else:
                rows = game_standings(connection, game, anchor, method)
        return Standings(cast(list[StandingRow], rows))

    def bracket(self, tournament: Which = None) -> list[TieRow]:
        """List the ties of a knockout.

        :param tournament: an id or a name. By default, the latest.
        :returns: a row for each tie, stage by stage and from the top. The last is the final.
        :raises UsageError: if there is no such tournament, or it is not a knockout.
        :raises ArenaError: if the database is missing or can't be read.
        """
        with storage.reading(self.path) as connection:
            stored = tournaments.load(connection, tournaments.find(connection, tournament))
            if not (ties := bracket_of(connection, stored)):
                raise UsageError(f"tournament {stored.id} is no knockout", hint="see its standings")
        return Rows(ties)

    def sprt(self, tournament: Which = None) -> SprtRow:
        """Report the state of a sequential test.

        :param tournament: an id or a name. By default, the latest.
        :returns: one row, whose `verdict` is None until the test has ended.
        :raises UsageError: if there is no such tournament, or it is not a sequential test.
        :raises ArenaError: if the database is missing or can't be read.
        """
        from arena.tournament.formats.sequential_test import SequentialTest

        with storage.reading(self.path) as connection:
            found = tournaments.find(connection, tournament)
            report = SequentialTest.restore(connection, found).report()
        return cast(SprtRow, {"tournament": found} | report)

    def config(self, tournament: Which = None) -> str:
        """Write a stored tournament as a tournament file that plays it again.

        :param tournament: an id or a name. By default, the latest.
        :returns: the file's text, in TOML.
        :raises UsageError: if there is no such tournament.
        :raises ArenaError: if the database is missing or can't be read.
        """
        from arena.tournament.config.writing import config_text
        from arena.tournament.plan import from_json

        with storage.reading(self.path) as connection:
            stored = tournaments.load(connection, tournaments.find(connection, tournament))
        plan = from_json(stored.record.plan)
        objects = [each.agent for each in stored.entrants if each.plugin == PLUGIN]
        objects += [stored.record.game] if stored.record.game_plugin == PLUGIN else []
        if objects:
            log.warning(f"a file can only name these Python objects: {', '.join(objects)}")
        has_one_order = stored.record.players < 3
        return config_text(replace(plan, fixed_order=False) if has_one_order else plan)

    def crosstable(self, tournament: Which = None) -> list[CrosstableRow]:
        """Count how each agent did against each other agent.

        :param tournament: an id or a name. By default, the latest.
        :returns: a row for each agent and each opponent that it met.
        :raises UsageError: if there is no such tournament.
        :raises ArenaError: if the database is missing or can't be read.
        """
        with storage.reading(self.path) as connection:
            found = tournaments.find(connection, tournament)
            return Rows(cast(list[CrosstableRow], scores.crosstable(connection, found)))

    def stats(
        self, tournament: Which = None, *, by: Literal["agent", "phase"] = "agent"
    ) -> list[StatsRow]:
        """Average each agent's search statistics over the moves that it chose.

        :param tournament: an id or a name. By default, the latest.
        :param by: `agent`, or `phase` to split each match into thirds.
        :returns: a row for each agent, or for each agent and phase.
        :raises UsageError: if there is no such tournament or grouping.
        :raises ArenaError: if the database is missing or can't be read.
        """
        check_choice("grouping", by, Literal["agent", "phase"])
        with storage.reading(self.path) as connection:
            found = tournaments.find(connection, tournament)
            return Rows(
                cast(list[StatsRow], stats.stats(connection, found, by_phase=by == "phase"))
            )

    def sql(self, query: str, parameters: Sequence[Any] = ()) -> Iterator[Row]:
        """Run a read-only SQL query. It starts, and may raise, when the first row is asked for.

        :param query: one SQLite statement.
        :param parameters: the values of its `?` marks.
        :returns: its rows, streamed, with a key for each column. A blob is hexadecimal text.
        :raises UsageError: if the query is empty, is wrong, or would write.
        :raises ArenaError: if the database is missing or can't be read.
        """
        with storage.reading(self.path) as connection:
            yield from sql.sql(connection, query, parameters)

    def export(self, table: Table = "results", tournament: Which = None) -> Iterator[Row]:
        """Read a whole table. It starts, and may raise, when the first row is asked for.

        :param table: the table's name.
        :param tournament: an id or a name. By default, all tournaments.
        :returns: its rows, streamed, with the table's columns and the names that identify each.
        :raises UsageError: if there is no such tournament or table.
        :raises ArenaError: if the database is missing or can't be read.
        """
        check_choice("table", table, Table)
        with storage.reading(self.path) as connection:
            found = None if tournament is None else tournaments.find_all(connection, tournament)
            yield from export.export(connection, table, found)


def _check_labels(**given: object) -> None:
    """An object won't do, since several entrants may be instances of one class."""
    for parameter, value in given.items():
        if not isinstance(value, str | None):
            hint = f"write it as the standings do, such as {name_of(value)!r}"
            raise UsageError(f"{parameter} takes a label, and not the object itself", hint=hint)
