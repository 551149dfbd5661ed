"""What a tuning found."""

from arena.api.errors import UsageError
from arena.results.tunings import tuning_of
from arena.tournament import storage
from arena.tournament.storage import File, Which
from arena_db.queries import tournaments
from arena_db.records import Row


def tuning_result(tournament: Which = None, *, db: File = None) -> Row:
    """Read a tuning's result, as far as it has been played.

    :param tournament: a tournament's id or name. By default the latest.
    :param db: the database's path. By default `ARENA_DB`, or else `arena.db`.
    :returns: the `tuned` agent as text, its `options`, and its lead over the `start` as `elo`,
        `elo_low` and `elo_high`. Those three are None until the final test has begun. `agent` is
        the one to keep: the tuned one, unless the test shows it to be worse.
    :raises UsageError: if there is no such tournament, or it is no tuning.
    """
    with storage.reading(db) as connection:
        stored = tournaments.load(connection, tournaments.find(connection, tournament))
        if (tuning := tuning_of(connection, stored)) is None:
            raise UsageError(f"tournament {stored.id} is no tuning", hint="see its standings")
    return tuning.outcome
