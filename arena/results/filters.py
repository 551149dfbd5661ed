"""The filters of the history, from the forms in which people give them."""

from datetime import date

from sqlalchemy import Connection

from arena.results.choices import Outcome, check_choice
from arena.results.dates import read_time
from arena.tournament.storage import Which
from arena_db.queries import tournaments
from arena_db.queries.history import Filter


def read_filter(
    connection: Connection,
    agent: str | None = None,
    opponent: str | None = None,
    game: str | None = None,
    tournament: Which = None,
    outcome: str | None = None,
    since: str | date | None = None,
    until: str | date | None = None,
    version: str | None = None,
) -> Filter:
    check_choice("outcome", outcome, Outcome)
    return Filter(
        agent,
        opponent,
        game,
        None if tournament is None else tournaments.find_all(connection, tournament),
        outcome,
        None if since is None else read_time(since),
        None if until is None else read_time(until, end_of_day=True),
        version,
    )
