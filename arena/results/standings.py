"""Standings of stored matches, with what a ladder or a knockout adds to each row."""

from collections.abc import Sequence

from sqlalchemy import Connection

from arena.ratings.loading import load_fields, load_tournament
from arena.ratings.standings import standings
from arena.results.formats import bracket_of
from arena.results.rows import TieRow
from arena.tournament.choices import Method
from arena_db.queries import ladders, scores, tournaments
from arena_db.queries.tournaments import StoredTournament
from arena_db.records import Row


def game_standings(
    connection: Connection, game: str, anchor: str | None, method: Method | None
) -> list[Row]:
    fields = load_fields(connection, scores.tournaments_of(connection, game))
    return standings(fields, anchor, by_nash=method == "nash")


def tournament_standings(
    connection: Connection, stored: StoredTournament, anchor: str | None, method: Method | None
) -> list[Row]:
    by_nash = (method or stored.record.plan.get("method")) == "nash"
    rows = standings(load_tournament(connection, stored.id), anchor, by_nash=by_nash)
    if stored.record.plan.get("ladder"):
        _add_movement(connection, stored, rows, by_nash)
    if ties := bracket_of(connection, stored):
        _add_progress(ties, rows)
    return rows


def _add_movement(
    connection: Connection, stored: StoredTournament, rows: Sequence[Row], by_nash: bool
) -> None:
    """Set each row against the ladder's tournament before this one."""
    ranks, versions = {}, {}
    if earlier := ladders.calls(connection, stored.id)[:-1]:
        before = standings(load_tournament(connection, earlier[-1]), by_nash=by_nash)
        ranks = {row["agent"]: row["rank"] for row in before}
        entrants = tournaments.load(connection, earlier[-1]).entrants
        versions = {each.agent: ladders.version_of(each) for each in entrants}
    changes = {
        each.agent: "changed" if each.agent in versions else "new"
        for each in stored.entrants
        if versions.get(each.agent) != ladders.version_of(each)
    }
    for row in rows:
        then, now = ranks.get(row["agent"]), row["rank"]
        row["movement"] = then - now if then and now else None
        row["change"] = changes.get(row["agent"])


def _add_progress(ties: Sequence[TieRow], rows: Sequence[Row]) -> None:
    progress = {
        agent: {"seed": seed, "reached": tie["name"]}
        for tie in ties
        for agent, seed in zip(tie["agents"], tie["seeds"], strict=True)
    }
    if winner := ties[-1]["winner"]:
        progress[winner]["reached"] = "winner"
    for row in rows:
        row.update(progress[row["agent"]])
