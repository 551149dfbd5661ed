"""The one writer. Each call is one transaction, so a match is stored whole or not at all."""

import json
from collections.abc import Sequence
from functools import cache
from typing import Any

from sqlalchemy import JSON, Connection, Dialect, Table, func, insert, select, update

from arena_db import schema
from arena_db.errors import QueryError
from arena_db.records import EntrantRecord, MatchRecord, TournamentRecord, timestamp


def add_tournament(
    connection: Connection, tournament: TournamentRecord, follows: int | None = None
) -> int:
    """Store a plan that has no matches yet, within the caller's transaction. Returns its id.

    It may share its name only with the tournament that it `follows`, which then plays no more.
    """
    table = schema.tournaments
    same_name = select(func.max(table.c.id)).where(table.c.name == tournament.name)
    if tournament.name and (taken := connection.scalar(same_name)) != follows:
        status = connection.scalar(select(table.c.status).where(table.c.id == taken))
        or_resume = f", or finish it with `arena resume {taken}`" if status == "unfinished" else ""
        raise QueryError(
            f"tournament {taken} is already named {tournament.name!r}",
            hint=f"choose another name{or_resume}",
        )
    if follows:
        _finish(connection, follows)
    row = tournament._asdict() | {"status": "unfinished", "started_at": timestamp()}
    added = connection.execute(insert(table).values(row))
    return int(added.lastrowid)


def _finish(connection: Connection, tournament: int) -> None:
    table = schema.tournaments
    unfinished = update(table).where(table.c.id == tournament, table.c.status != "finished")
    connection.execute(unfinished.values(status="finished", finished_at=timestamp()))


class Writer:
    """Stores the matches of one tournament."""

    def __init__(self, connection: Connection, tournament: int) -> None:
        self._connection = connection
        self.tournament = tournament
        self._entrant_ids: dict[str, int] = {}

    def enter(self, entrants: Sequence[EntrantRecord]) -> None:
        """Store the entrants that play from here on, within the caller's transaction.

        An entrant whose code has changed since the tournament last ran gets a new row.
        """
        table = schema.entrants
        known = self._connection.execute(
            select(table.c.agent, table.c.fingerprint, table.c.id).where(
                table.c.tournament_id == self.tournament
            )
        )
        ids = {(agent, fingerprint): id_ for agent, fingerprint, id_ in known}
        for entrant in entrants:
            add = insert(table).values(entrant._asdict() | {"tournament_id": self.tournament})
            self._entrant_ids[entrant.agent] = (
                ids.get((entrant.agent, entrant.fingerprint))
                or self._connection.execute(add).lastrowid
            )

    def add_matches(self, records: Sequence[MatchRecord]) -> range:
        """Store finished matches. Returns their ids."""
        with self._connection.begin():
            first = (self._connection.scalar(select(func.max(schema.matches.c.id))) or 0) + 1
            added = list(enumerate(records, first))
            self._insert(schema.matches, [self._match_row(id_, match) for id_, match in added])
            results = [
                (id_, *result, self._entrant_ids[result.agent], match.started_at)
                for id_, match in added
                for result in match.results
            ]
            self._insert(schema.results, results)
            self._insert(schema.moves, [(id_, *row) for id_, match in added for row in match.moves])
            self._insert(schema.logs, [(id_, *row) for id_, match in added for row in match.logs])
        return range(first, first + len(records))

    def finish(self) -> None:
        """Mark the tournament as having no match left to play."""
        with self._connection.begin():
            _finish(self._connection, self.tournament)

    def _match_row(self, id_: int, match: MatchRecord) -> tuple[Any, ...]:
        return (
            id_,
            self.tournament,
            match.number,
            match.round,
            match.ending,
            len(match.moves),
            match.position,
            match.opening_plies,
            match.digest,
            match.started_at,
        )

    def _insert(self, table: Table, rows: list[tuple[Any, ...]]) -> None:
        """Rows go to the driver as tuples in column order, several times faster than as dicts.

        The driver is slow to bind None, so a column that holds nothing else is left out.
        """
        if rows:
            columns = zip(table.c.keys(), zip(*rows, strict=True), strict=True)
            nothing = (None,) * len(rows)
            used = {name: values for name, values in columns if values != nothing}
            for name in [name for name in used if isinstance(table.c[name].type, JSON)]:
                used[name] = tuple(value and json.dumps(value) for value in used[name])
            statement = _insert_text(self._connection.dialect, table, tuple(used))
            self._connection.exec_driver_sql(statement, list(zip(*used.values(), strict=True)))


@cache
def _insert_text(dialect: Dialect, table: Table, columns: tuple[str, ...]) -> str:
    return str(insert(table).compile(dialect=dialect, column_keys=columns))
