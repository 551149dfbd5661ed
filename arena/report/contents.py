"""Reads a report's contents from the database, all but the replays."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from sqlalchemy import Connection

from arena.report.charts import Chart, draw_charts
from arena.report.paths import draw_paths
from arena.report.selection import by_interest
from arena.report.standings import Standings
from arena.results.forfeits import with_reasons
from arena.results.formats import SwissLine, bracket_of, stored_format, swiss_lines
from arena.results.rows import TieRow
from arena.results.standings import tournament_standings
from arena.results.tunings import Tuning, tuning_of
from arena.tournament.choices import Method
from arena.tournament.formats.format import Format
from arena.tournament.formats.sequential_test import SequentialTest
from arena_db.queries import incidents, overview, scores, stats, tournaments
from arena_db.queries.overview import Brief
from arena_db.queries.tournaments import StoredTournament
from arena_db.records import Row

MAX_LISTED_SEATS = 100_000

_POINTS_ON_A_LINE = 50
_CHARTED_SHARE = 0.95  # One endless match would squeeze all the others into a corner.


@dataclass(frozen=True)
class Contents:
    tournament: StoredTournament
    limits: Row
    """The limits that every entrant played under."""
    summary: Row
    """The tournament's row in `arena tournaments`."""
    standings: Standings
    pairings: list[Row]
    briefs: list[Brief]
    forfeits: list[Row]
    errors: Row
    stats: dict[str, Row]
    by_ply: list[Row]
    format: Format
    endings: dict[str, int]
    bracket: list[TieRow]
    swiss: list[SwissLine]
    nash: list[Row]
    """The standings by Nash averaging, if the page shows them."""
    tuning: Tuning | None
    paths: list[Chart]
    test: Row | None
    """The state of a sequential test."""

    @classmethod
    def read(
        cls,
        connection: Connection,
        tournament: int,
        ranked: list[Row],
        method: Method | None,
        *,
        in_detail: bool = True,
    ) -> "Contents":
        """The matches, the pairings and the searches are read only `in_detail`."""
        stored = tournaments.load(connection, tournament)
        standings = Standings(ranked)
        method = method or stored.record.plan.get("method")
        has_nash = method == "nash" or (method is None and standings.cycles)
        is_test = stored.record.plan.get("sprt")
        listed = MAX_LISTED_SEATS // stored.record.players
        briefs = overview.briefs(connection, tournament, listed) if in_detail else []
        by_ply = searches_by_ply(connection, tournament, briefs) if in_detail else []
        means = stats.stats(connection, tournament, by_phase=False) if in_detail else []
        tuning = tuning_of(connection, stored)
        return cls(
            tournament=stored,
            limits=_shared([entrant.limits for entrant in stored.entrants]),
            summary=tournaments.listing(connection, only=tournament)[0],
            standings=standings,
            pairings=scores.crosstable(connection, tournament) if in_detail else [],
            briefs=briefs,
            forfeits=with_reasons(incidents.forfeits(connection, tournament)),
            errors=incidents.errors(connection, tournament),
            stats={row["agent"]: row for row in means},
            by_ply=by_ply,
            format=stored_format(stored.record),
            endings=overview.endings(connection, tournament),
            bracket=bracket_of(connection, stored),
            swiss=swiss_lines(connection, stored),
            nash=tournament_standings(connection, stored, None, "nash") if has_nash else [],
            tuning=tuning,
            paths=draw_paths(tuning.path) if tuning else [],
            test=SequentialTest.restore(connection, tournament).report() if is_test else None,
        )

    @cached_property
    def charts(self) -> list[Chart]:
        return draw_charts(self.standings, self.by_ply, list(self.stats.values()))

    def worth_replaying(self) -> list[int]:
        """Matches, in the order that the page states: failures first, then a knockout's final."""
        reasons = [reason for row in self.forfeits for reason in row["reasons"]]
        failures = [
            row["match"] for row in (self.errors, *self.forfeits, *reasons) if row["matches"]
        ]
        final = self.bracket[-1]["matches"] if self.bracket else 0
        finals = [brief.id for brief in self.briefs[len(self.briefs) - final :]]
        others = by_interest(self.briefs, self.standings.ranks)
        return list(dict.fromkeys([*failures, *finals, *others]))


def searches_by_ply(connection: Connection, tournament: int, briefs: Sequence[Brief]) -> list[Row]:
    """The points of the charts' lines, as far as most of these matches last."""
    lengths = sorted(brief.plies for brief in briefs) or [0]
    last = max(1, lengths[int(len(lengths) * _CHARTED_SHARE)])
    span = math.ceil(last / _POINTS_ON_A_LINE)
    return overview.searches_by_ply(connection, tournament, last, span)


def _shared(settings: Sequence[Mapping[str, Any]]) -> Row:
    first, *rest = settings
    return {key: value for key, value in first.items() if all(s.get(key) == value for s in rest)}
