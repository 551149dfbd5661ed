"""Results, to be rated or counted by pairing. A match that ended in an error counts for nobody."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from sqlalchemy import Connection, Integer, and_, case, exists, func, or_, select

from arena_db.errors import not_found
from arena_db.queries import columns_of, ladders, rows_of
from arena_db.records import Row
from arena_db.schema import entrants, matches, moves, results, tournaments

OUTCOMES = ("win", "draw", "loss")


class Seat(NamedTuple):
    """How an agent did in a match. After an error it has no place and no payoff."""

    match: int
    """Its number in the schedule."""
    round: int
    digest: int
    agent: str
    place: int | None
    payoff: float | None
    forfeit: str | None


def tournaments_of(connection: Connection, game: str) -> Sequence[int]:
    """The ids of a game's tournaments. It is its whole text, or its bare name for any options.

    Tunings are left out, since their entrants' options change from match to match.
    """
    t, wanted = tournaments.c, "".join(game.lower().split())
    is_wanted = or_(func.lower(t.game) == wanted, func.lower(t.game_name) == wanted, t.game == game)
    is_rated = func.json_extract(t.plan, "$.tune").is_(None)
    if found := connection.scalars(select(t.id).where(is_wanted, is_rated)).all():
        return found
    games = connection.scalars(select(t.game).where(is_rated).distinct()).all()
    raise not_found("there is no tournament of", game, games, "`arena tournaments` lists them")


def entries(connection: Connection, ids: Sequence[int]) -> list[Row]:
    """Each entrant of these tournaments, with the rules that it played under, oldest first."""
    t, e = tournaments.c, entrants.c
    query = (
        select(e.id, e.agent, e.name, e.plugin, e.options, e.fingerprint, e.limits)
        .add_columns(t.id.label("tournament"), t.seed, t.game, t.game_plugin, t.game_options)
        .add_columns(t.rules_version, t.players, t.ranked_by_payoff)
        .select_from(entrants.join(tournaments))
    )
    return rows_of(connection, query.where(t.id.in_(ids)).order_by(t.id, e.id))


def counted_matches(connection: Connection, ids: Sequence[int]) -> dict[str, str]:
    """The matches that count, in no order, as `columns_of`."""
    m = matches.c
    query = select(m.id, m.tournament_id, m.round, m.digest)
    return columns_of(connection, query.where(m.tournament_id.in_(ids), m.ending != "error"))


def counted_results(connection: Connection, ids: Sequence[int]) -> dict[str, str]:
    """Those matches' results, as `columns_of`. An `outcome` is an index into `OUTCOMES`."""
    r = results.c
    outcome = case({word: index for index, word in enumerate(OUTCOMES)}, value=r.outcome)
    whole = r.payoff.cast(Integer)  # Most payoffs are, and an integer is far quicker to write.
    payoff = case((r.payoff == whole, whole), else_=func.quote(r.payoff))
    query = (
        select(r.match_id, r.seat, r.entrant_id, r.place, outcome.label("outcome"))
        .add_columns(r.forfeit.is_not(None).label("forfeit"), payoff.label("payoff"))
        .select_from(matches.join(results))
        .where(matches.c.tournament_id.in_(ids), r.place.is_not(None))
    )
    return columns_of(connection, query)


def openings(connection: Connection, ids: Sequence[int]) -> dict[tuple[int, int], tuple[str, ...]]:
    """The position and the moves that each round of each tournament began with."""
    m = matches.c
    # SQLite takes a bare column from the row that gave the maximum: a match not cut short.
    longest = func.max(m.opening_plies).label("plies")
    one_each = select(m.tournament_id, m.round, m.id, m.position, longest)
    rounds = one_each.where(m.tournament_id.in_(ids)).group_by(m.tournament_id, m.round).subquery()
    line = select(func.group_concat(moves.c.move, "\n")).where(
        moves.c.match_id == rounds.c.id, moves.c.ply <= rounds.c.plies
    )
    query = select(*rounds.c["tournament_id", "round", "position"], line.scalar_subquery())
    return {row[:2]: row[2:] for row in connection.execute(query)}


def luck(connection: Connection, ids: Sequence[int]) -> list[Row]:
    """For each tournament, whether it has a `book`, `random_openings` and `dice` (or cards)."""
    t, m = tournaments.c, matches.c
    is_whole = m.ending.in_(["played", "adjudicated"])
    first = select(m.id).where(m.tournament_id == t.id, is_whole).limit(1)
    by_chance = (
        moves.c.match_id == first.correlate(tournaments).scalar_subquery(),
        moves.c.seat.is_(None),
    )
    query = select(
        t.id,
        func.json_array_length(t.plan, "$.openings").label("book"),
        func.json_extract(t.plan, "$.opening_plies").label("random_openings"),
        exists().where(*by_chance).label("dice"),
    )
    return rows_of(connection, query.where(t.id.in_(ids)))


def has_adaptive_pairing(connection: Connection, ids: Sequence[int]) -> bool:
    """Whether any of these tournaments paired its entrants by their results."""
    pairing = func.json_extract(tournaments.c.plan, "$.pairing")
    found = exists().where(tournaments.c.id.in_(ids), pairing != "round-robin")
    return bool(connection.scalar(select(found)))


def seats(connection: Connection, tournament: int) -> Iterable[Seat]:
    """Every result of a tournament, errors too, in the schedule's order."""
    m, r = matches.c, results.c
    query = (
        select(m.number, m.round, m.digest, r.agent, r.place, r.payoff, r.forfeit)
        .select_from(matches.join(results))
        .where(m.tournament_id == tournament)
    )
    return map(Seat._make, connection.execute(query.order_by(m.number, r.seat)))


def duels(connection: Connection, tournament: int) -> Iterable[Sequence[Any]]:
    """For each match of two seats: its number, both agents, the first's lead, and both payoffs.

    The lead is 1, 0 or -1 by their places, and None after an error.
    """
    first, second = results.c, (across := results.alias()).c
    query = (
        select(matches.c.number, first.agent, second.agent, second.place - first.place)
        .add_columns(first.payoff, second.payoff)
        .select_from(matches.join(results))
        .join(across, and_(second.match_id == first.match_id, second.seat == 1))
        .where(matches.c.tournament_id == tournament, first.seat == 0)
    )
    return connection.execute(query)


def crosstable(connection: Connection, tournament: int) -> list[Row]:
    """For each agent and opponent: how often it finished ahead, level and behind."""
    own, other = results.c, (across := results.alias()).c
    counts = {"wins": own.place < other.place, "draws": own.place == other.place}
    counts["losses"] = own.place > other.place
    query = (
        select(own.agent, other.agent.label("opponent"), func.count().label("matches"))
        .add_columns(*(func.count(case((when, 1))).label(name) for name, when in counts.items()))
        .add_columns(func.avg(own.payoff).label("mean_payoff"))
        .select_from(matches.join(results))
        .join(across, and_(other.match_id == own.match_id, other.seat != own.seat))
        .where(ladders.counts_in(connection, tournament), own.outcome.is_not(None))
    )
    return rows_of(connection, query.group_by(own.agent, other.agent))
