"""Matches, newest first. The small tables pick the entrants, and an index does the rest."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, islice
from typing import Any, NamedTuple

from sqlalchemy import Column, ColumnElement, Connection, Select, exists, func, or_, select, true

from arena_db.errors import not_found
from arena_db.queries import MAX_ID
from arena_db.records import Row
from arena_db.schema import entrants, matches, results, tournaments

Hit = Sequence[Any]
"""A match that passes a filter: its id and, if the filter is about seats, the seat that passes."""
_Query = Select[*tuple[Any, ...]]

_PAGE = 500
_other_seats, _other_matches = results.alias(), matches.alias()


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


class Candidates(NamedTuple):
    """The ids of one tournament's entrants that a filter picks."""

    tournament: int
    entrants: Sequence[int]
    opponents: Sequence[int] | None
    """None if the filter names no opponent."""


def history(connection: Connection, wanted: Filter, limit: int | None) -> Iterator[Row]:
    """One row a match. With an agent in the filter, the row also tells how that agent did."""
    limit = limit and min(limit, MAX_ID)
    return rows_for(connection, _enough_hits(connection, wanted, limit), wanted, limit)


def rows_for(
    connection: Connection, hits: Iterable[Hit], wanted: Filter, limit: int | None
) -> Iterator[Row]:
    """The rows of `history`, for hits in any order in which those of one match are together."""
    firsts = islice((next(same) for _, same in groupby(hits, key=lambda hit: hit[0])), limit)
    while page := {hit[0]: hit for hit in islice(firsts, _PAGE)}:
        seated = _seated(connection, list(page))
        for match, hit in page.items():
            yield _row(seated[match], hit[1] if wanted.agent else None)


def candidates(connection: Connection, wanted: Filter) -> Iterator[Candidates]:
    """Newest tournament first. An entrant is left out if it alone could be the opponent."""
    e = entrants.c
    is_opponent = _is_named(connection, wanted, wanted.opponent)
    picks = _is_wanted(connection, wanted), is_opponent
    query = select(e.tournament_id, *(func.json_group_array(e.id).filter(each) for each in picks))
    query = query.where(e.tournament_id.in_(_tournament_ids(connection, wanted)))
    query = query.group_by(e.tournament_id).order_by(e.tournament_id.desc())
    with connection.execute(query) as rows:
        for tournament, own, others in rows:
            ids, opponents = json.loads(own), json.loads(others) if wanted.opponent else None
            if ids := [each for each in ids if opponents not in ([], [each])]:
                yield Candidates(tournament, ids, opponents)


def _enough_hits(connection: Connection, wanted: Filter, limit: int | None) -> Iterable[Hit]:
    """Each seat of a match may pass the filter, though one agent seldom has two."""
    if not (wanted.agent or wanted.opponent or wanted.outcome or wanted.version):
        m = matches.c
        query = select(m.id).where(m.tournament_id.in_(_tournament_ids(connection, wanted)))
        return connection.execute(_by_time(query, wanted, m.started_at, m.id).limit(limit))
    query = _passing_seats(connection, wanted)
    if limit is None:
        return connection.execute(query)
    if wanted.agent:
        hits = _newest(connection, query, wanted, limit)
        if len({hit[0] for hit in hits}) == len(hits):
            return hits
    seats = connection.scalar(select(func.max(tournaments.c.players))) or 1
    return _newest(connection, query, wanted, min(limit * seats, MAX_ID))


def _passing_seats(connection: Connection, wanted: Filter) -> _Query:
    e, r = entrants.c, results.c
    query = select(r.match_id, r.seat, r.started_at)
    if wanted.outcome == "forfeit":
        query = query.where(r.forfeit.is_not(None))
    elif wanted.outcome:
        query = query.where(r.outcome == (None if wanted.outcome == "error" else wanted.outcome))
    if wanted.opponent:
        picked, other = list(candidates(connection, wanted)), _other_seats.c
        own = _listed(id_ for each in picked for id_ in each.entrants)
        opponents = _listed(id_ for each in picked for id_ in each.opponents or ())
        across = other.match_id == r.match_id, other.seat != r.seat
        # Adding 0 keeps SQLite on the match's own few rows, and off the opponent's index.
        query = query.where(exists().where(*across, (other.entrant_id + 0).in_(opponents)))
    else:
        is_within = e.tournament_id.in_(_tournament_ids(connection, wanted))
        own = select(e.id).where(_is_wanted(connection, wanted), is_within)
    return _by_time(query.where(r.entrant_id.in_(own)), wanted, r.started_at, r.match_id)


def _newest(connection: Connection, query: _Query, wanted: Filter, limit: int) -> Sequence[Hit]:
    if wanted.opponent:
        # Each entrant's matches are tried until one has the opponent, which may take long. Any
        # full page of hits sets a time before which none need be, and the last entrants' is late.
        r = results.c
        by_entrant = query.order_by(None).order_by(r.entrant_id.desc(), r.started_at.desc())
        some = connection.execute(by_entrant.limit(limit)).all()
        if len(some) < limit:
            return sorted(some, key=lambda hit: (hit.started_at, hit.match_id), reverse=True)
        query = query.where(r.started_at >= min(hit.started_at for hit in some))
    return connection.execute(query.limit(limit)).all()


def _by_time(query: _Query, wanted: Filter, time: Column[Any], id_: Column[Any]) -> _Query:
    if wanted.after is not None:
        last = _other_matches.c
        then = select(last.started_at).where(last.id == wanted.after).scalar_subquery()
        query = query.where(time <= then, or_(time < then, id_ < wanted.after))
    if wanted.since:
        query = query.where(time >= wanted.since)
    if wanted.until:
        query = query.where(time < wanted.until)
    return query.order_by(time.desc(), id_.desc())


def _tournament_ids(connection: Connection, wanted: Filter) -> Select[Any]:
    t = tournaments.c
    query = select(t.id)
    if wanted.tournaments is not None:
        query = query.where(t.id.in_(wanted.tournaments))
    if wanted.game:
        query = query.where(_has_name(connection, "game", wanted.game, t.game, t.game_name))
    return query


def _is_wanted(connection: Connection, wanted: Filter) -> ColumnElement[bool]:
    condition = _is_named(connection, wanted, wanted.agent)
    if wanted.version:
        condition &= entrants.c.fingerprint.startswith(wanted.version, autoescape=True)
    return condition


def _is_named(connection: Connection, wanted: Filter, agent: str | None) -> ColumnElement[bool]:
    e = entrants.c
    bare = e.agent if wanted.is_exact else e.name
    return _has_name(connection, "agent", agent, e.agent, bare) if agent else true()


def _has_name(
    connection: Connection, kind: str, text: str, whole: Column[Any], bare: Column[Any]
) -> ColumnElement[bool]:
    condition = or_(whole == text, bare == text)
    if connection.scalar(select(exists().where(condition))):
        return condition
    known = connection.scalars(select(whole).union(select(bare))).all()
    raise not_found(
        f"this database has no {kind}", text, known, "`arena history` shows what it has"
    )


def _listed(ids: Iterable[int]) -> Select[Any]:
    """The ids as one parameter, since there may be more of them than SQLite takes."""
    return select(func.json_each(json.dumps(list(ids))).table_valued("value").c.value)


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
