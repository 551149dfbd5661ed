"""Whole matches, written out in a format that a plugin provides."""

from collections.abc import Iterator

from arena.api.errors import UsageError
from arena.api.hooks import ExportFormat, Transcript
from arena.discovery.catalog import Catalog
from arena.tournament import storage
from arena.tournament.storage import File, Which
from arena_db.queries import matches, tournaments
from arena_db.queries.matches import StoredMatch
from arena_db.records import TournamentRecord


def export_formats() -> dict[str, ExportFormat]:
    """The installed plugins' formats, by name."""
    return {form.name.lower(): form for form in Catalog().ask_installed("arena_export_formats")}


def export_matches(form: str, tournament: Which = None, *, db: File = None) -> Iterator[str]:
    """Write whole matches in a plugin's format. It starts when the first text is asked for.

    :param form: the format's name, such as `pgn`.
    :param tournament: an id or a name. By default, all whose game the format supports.
    :param db: the database. By default, `ARENA_DB` or else `arena.db`.
    :returns: each match's text, streamed in the schedule's order.
    :raises UsageError: if there is no such format or tournament, or the format is for other games.
    :raises ArenaError: if the database is missing or can't be read.
    """
    formats = export_formats()
    if (chosen := formats.get(form.lower())) is None:
        raise UsageError(
            f"no plugin offers the format {form!r}", hint=f"they offer {', '.join(formats)}"
        )
    with storage.reading(db) as connection:
        ids = tournaments.find_all(connection, tournament)
        records = {id_: tournaments.load(connection, id_).record for id_ in ids}
        fitting = [i for i in ids if not chosen.games or records[i].game_name in chosen.games]
        if not fitting:
            raise UsageError(
                f"{chosen.name} is for {' and '.join(chosen.games)}, and not for "
                f"{records[ids[-1]].game_name}",
                hint="use --table moves --format csv",
            )
        for id_ in fitting:
            for match in matches.ids_of(connection, id_):
                yield chosen.write(_transcript(records[id_], matches.load(connection, match)))


def _transcript(tournament: TournamentRecord, match: StoredMatch) -> Transcript:
    record = match.record
    return Transcript(
        tournament=match.tournament,
        tournament_name=tournament.name,
        game=tournament.game,
        id=match.id,
        number=record.number,
        round=record.round,
        ending=record.ending,
        started_at=record.started_at,
        position=record.position,
        opening_plies=record.opening_plies,
        results=tuple(result._asdict() for result in record.results),
        moves=tuple(move._asdict() for move in record.moves),
    )
