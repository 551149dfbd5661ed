"""Matches, newest first. The small tables pick the entrants, and an index does the rest."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import groupby, islice
from typing import Any

from sqlalchemy import (
    Column,
    ColumnElement,
    Connection,
    Select,
    exists,
    func,
    or_,
    select,
    true,
)

from arena_db.errors import not_found
from arena_db.queries import MAX_ID
from arena_db.queries.shuffling import Hits, Query, Shuffle, shuffled
from arena_db.records import Row
from arena_db.schema import entrants, matches, results, tournaments

_PAGE = 500


@dataclass(frozen=True)
class Filter:
    """An agent or a game is its whole text, or its bare name for any options."""

    agent: str | None = None
    opponent: str | None = None
    game: str | None = None
    tournaments: Sequence[int] | None = None
    outcome: str | None = None
    since: str | None = None
    until: str | None = None
    version: str | None = None
    is_exact: bool = False
    """Whether an agent is only its whole text."""
    after: int | None = None
    """A match's id. Only the matches that are listed after it pass."""
    shuffle: Shuffle | None = None
    """It hides the order of each tournament's matches, which then have the tournament's time."""


def history(connection: Connection, wanted: Filter, limit: int | None) -> Iterator[Row]:
    """One row a match. With an agent in the filter, the row also tells how that agent did."""
    hits = groupby(_enough_hits(connection, wanted, limit), key=lambda hit: hit[0])
    firsts = islice((next(same) for _, same in hits), limit and min(limit, MAX_ID))
    while page := {hit[0]: hit for hit in islice(firsts, _PAGE)}:
        seated = _seated(connection, list(page))
        for match, hit in page.items():
            yield _row(seated[match], hit.seat if wanted.agent else None)


def _enough_hits(connection: Connection, wanted: Filter, limit: int | None) -> Iterable[Any]:
    """Each seat of a match may pass the filter, though one agent seldom has two."""
    if limit is None or not _is_about_seats(wanted):
        return _newest_first(connection, wanted, limit and min(limit, MAX_ID))
    if wanted.agent:
        hits = list(_newest_first(connection, wanted, min(limit, MAX_ID)))
        if len({hit[0] for hit in hits}) == len(hits):
            return hits
    seats = connection.scalar(select(func.max(tournaments.c.players))) or 1
    return _newest_first(connection, wanted, min(limit * seats, MAX_ID))


def _newest_first(connection: Connection, wanted: Filter, limit: int | None) -> Iterable[Any]:
    query: Query
    entrants_named = partial(_entrants_named, connection, is_exact=wanted.is_exact)
    t, r = tournaments.c, results.c
    tournament_ids = select(t.id)
    if wanted.tournaments is not None:
        tournament_ids = tournament_ids.where(t.id.in_(wanted.tournaments))
    if wanted.game:
        tournament_ids = tournament_ids.where(
            _named(connection, "game", wanted.game, t.game, t.game_name)
        )
    if wanted.shuffle:
        tournament_ids = _within(tournament_ids, wanted, t.started_at)
    if not _is_about_seats(wanted):
        m = matches.c
        query = select(m.id).where(m.tournament_id.in_(tournament_ids))
        if wanted.shuffle:
            hits = Hits(query, select(m.id), m.tournament_id, m.id)
            return shuffled(connection, hits, wanted.shuffle, wanted.after, limit)
        return connection.execute(_by_time(query, wanted, m.started_at, m.id).limit(limit))

    who = entrants_named(wanted.agent) if wanted.agent else select(entrants.c.id)
    if wanted.version:
        who = who.where(entrants.c.fingerprint.startswith(wanted.version, autoescape=True))
    who = who.where(entrants.c.tournament_id.in_(tournament_ids))
    if wanted.opponent:
        # Leave out an entrant that had no such opponent, or all its matches would be tried.
        opponents, rival = entrants_named(wanted.opponent), entrants.alias().c
        beside = rival.tournament_id == entrants.c.tournament_id, rival.id != entrants.c.id
        who = who.where(exists().where(*beside, (rival.id + 0).in_(opponents)))
    query = select(r.match_id, r.seat)
    if wanted.outcome == "forfeit":
        query = query.where(r.forfeit.is_not(None))
    elif wanted.outcome:
        query = query.where(r.outcome == (None if wanted.outcome == "error" else wanted.outcome))
    has_opponent: ColumnElement[bool] = true()
    if wanted.opponent:
        other = results.alias().c
        across = other.match_id == r.match_id, other.seat != r.seat
        # Adding 0 keeps SQLite on the match's own few rows, and off the opponent's index.
        has_opponent = exists().where(*across, (other.entrant_id + 0).in_(opponents))
    if wanted.shuffle:
        own = entrants.alias().c
        # Adding 0 has SQLite go through the tournaments in order, so that it can stop early.
        query = query.where(own.tournament_id.in_(tournament_ids), (own.id + 0).in_(who))
        queries = query.where(r.entrant_id == own.id + 0), query.where(r.entrant_id + 0 == own.id)
        hits = Hits(*queries, own.tournament_id, r.match_id, has_opponent)
        return shuffled(connection, hits, wanted.shuffle, wanted.after, limit)
    query = query.where(r.entrant_id.in_(who), has_opponent)
    query = _by_time(query, wanted, r.started_at, r.match_id)
    if wanted.opponent and limit:
        # Each entrant's matches are tried until one has the opponent, which may take long. Any
        # full page of hits sets a time before which none need be, and the last entrants' is late.
        by_entrant = query.order_by(None).order_by(r.entrant_id.desc(), r.started_at.desc())
        some = connection.execute(by_entrant.add_columns(r.started_at).limit(limit)).all()
        if len(some) < limit:
            return sorted(some, key=lambda hit: (hit.started_at, hit.match_id), reverse=True)
        query = query.where(r.started_at >= min(hit.started_at for hit in some))
    return connection.execute(query.limit(limit))


def _is_about_seats(wanted: Filter) -> bool:
    return bool(wanted.agent or wanted.opponent or wanted.outcome or wanted.version)


def _by_time(query: Query, wanted: Filter, time: Column[Any], id_: Column[Any]) -> Query:
    if wanted.after is not None:
        last = matches.alias().c
        then = select(last.started_at).where(last.id == wanted.after).scalar_subquery()
        query = query.where(time <= then, or_(time < then, id_ < wanted.after))
    return _within(query, wanted, time).order_by(time.desc(), id_.desc())


def _within(query: Query, wanted: Filter, time: Column[Any]) -> Query:
    if wanted.since:
        query = query.where(time >= wanted.since)
    if wanted.until:
        query = query.where(time < wanted.until)
    return query


def _entrants_named(connection: Connection, text: str, *, is_exact: bool) -> Select[Any]:
    e = entrants.c
    bare = e.agent if is_exact else e.name
    return select(e.id).where(_named(connection, "agent", text, e.agent, bare)).correlate(None)


def _named(
    connection: Connection, kind: str, text: str, whole: Column[Any], bare: Column[Any]
) -> ColumnElement[bool]:
    condition = or_(whole == text, bare == text)
    if connection.scalar(select(exists().where(condition))):
        return condition
    known = connection.scalars(select(whole).union(select(bare))).all()
    raise not_found(
        f"this database has no {kind}", text, known, "`arena history` shows what it has"
    )


def _seated(connection: Connection, ids: list[int]) -> dict[int, list[Any]]:
    m, r = matches.c, results.c
    rows = connection.execute(
        select(m.id, m.tournament_id, m.ending, m.plies, m.started_at, tournaments.c.game)
        .add_columns(r.seat, r.agent, r.payoff, r.outcome, r.forfeit, entrants.c.fingerprint)
        .select_from(matches.join(tournaments).join(results, r.match_id == m.id))
        .join(entrants, entrants.c.id == r.entrant_id)
        .where(m.id.in_(ids))
        .order_by(m.id, r.seat)
    )
    return {match: list(seats) for match, seats in groupby(rows, key=lambda row: row.id)}


def _row(seats: list[Any], own_seat: int | None) -> Row:
    match = seats[0]
    row = {
        "match": match.id,
        "tournament": match.tournament_id,
        "game": match.game,
        "started_at": match.started_at,
        "agents": [seat.agent for seat in seats],
        "payoffs": [seat.payoff for seat in seats],
        "winner": next((seat.agent for seat in seats if seat.outcome == "win"), None),
        "ending": match.ending,
        "plies": match.plies,
    }
    if own_seat is not None:
        own = seats[own_seat]
        row |= {
            "agent": own.agent,
            "version": own.fingerprint,
            "seat": own_seat,
            "outcome": own.outcome,
            "forfeit": own.forfeit,
        }
    return row
