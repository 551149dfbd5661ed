"""Loads one stored match or tournament, with all that a command prints about it."""

from typing import NamedTuple

from arena.results.forfeits import with_reasons
from arena.results.formats import stored_format
from arena.tournament import storage
from arena.tournament.storage import File
from arena_db.queries import incidents, matches, overview, tournaments
from arena_db.records import MatchRecord, MoveRecord, Row, TournamentRecord

__all__ = ["MatchRecord", "MoveRecord", "load_match", "load_summary"]


class MatchInTournament(NamedTuple):
    record: MatchRecord
    tournament_id: int
    tournament: TournamentRecord


class Summary(NamedTuple):
    record: TournamentRecord
    forfeits: list[Row]
    """For each agent and kind of forfeit: how many, and the commonest `reasons`."""
    errors: Row
    """How many matches the game itself failed in, the first of them, and its message."""
    endings: dict[str, int]
    """How many matches had each ending. A ladder's include those that it took over."""
    format: str
    """A few words on the format, unless it is a plain one."""


def load_match(db: File, match: int) -> MatchInTournament:
    with storage.reading(db) as connection:
        _, tournament, record = matches.load(connection, match)
        return MatchInTournament(
            record, tournament, tournaments.load(connection, tournament).record
        )


def load_summary(db: File, tournament: int) -> Summary:
    with storage.reading(db) as connection:
        record = tournaments.load(connection, tournament).record
        return Summary(
            record,
            with_reasons(incidents.forfeits(connection, tournament)),
            incidents.errors(connection, tournament),
            overview.endings(connection, tournament),
            stored_format(record).description,
        )
