"""The standings as the page shows them: every entrant, with its strength on one scale."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from arena.report.labels import shortened
from arena.report.redaction import redact
from arena.results.cycles import cycles_in
from arena_db.records import Row

_ELO = "elo", "elo_low", "elo_high"
_PAYOFF = "mean_payoff", "payoff_low", "payoff_high"


class Interval(NamedTuple):
    value: float
    low: float
    high: float


class Standing(NamedTuple):
    rank: int
    """The agent's line on the page, from 0. Its versions share it, and tied agents don't."""
    agent: str
    label: str
    version: str | None
    """Given only where the agent's code changed during the tournament."""
    strength: Interval | None
    figures: Row

    @property
    def place(self) -> int | None:
        """Its number in every table. Tied agents share one, and an agent with no match has none."""
        place: int | None = self.figures["rank"]
        return place

    @property
    def gid(self) -> str:
        """What names its line in a chart."""
        return f"agent{self.rank}"


class Standings:
    """`rows` has each version of an agent, and `agents` only its best."""

    def __init__(self, rows: Sequence[Row]) -> None:
        self.by_payoff = rows[0]["ranked_by"] != "elo"
        self.measure = "mean payoff" if self.by_payoff else "Elo"
        versions = Counter(row["agent"] for row in rows)
        self.ranks = {agent: rank for rank, agent in enumerate(versions)}
        self.rows = [self._standing(row, versions[row["agent"]] > 1) for row in rows]
        best = {each.agent: each for each in reversed(self.rows)}
        self.agents = [best[agent] for agent in versions]
        labels = shortened([each.label for each in self.agents])
        self.short_labels = dict(zip(versions, labels, strict=True))
        self.has_groups = len({row["group"] for row in rows} - {None}) > 1
        self.has_movement = any(row.get("movement") is not None for row in rows)
        self.cycles = cycles_in(rows)
        ends = [end for each in self.rows for end in each.strength or ()]
        self._low, self._high = min(ends, default=0), max(ends, default=0)

    @property
    def form(self) -> str:
        """How a strength is written: with about three figures, or as a whole number of Elo."""
        largest = max(-self._low, self._high)
        decimals = 0 if not self.by_payoff or largest >= 1_000 else 1 if largest >= 100 else 2
        return f"{{:z,.{decimals}f}}"

    def percent(self, strength: float) -> str:
        """Where a strength lies between the lowest and the highest end of any interval."""
        span = self._high - self._low
        return f"{(strength - self._low) / span if span else 0.5:.1%}"

    def _standing(self, row: Row, has_versions: bool) -> Standing:
        value, *ends = (row[key] for key in (_PAYOFF if self.by_payoff else _ELO))
        low, high = (value if end is None else end for end in ends)
        strength = None if value is None else Interval(value, low, high)
        agent, version = row["agent"], row["version"] if has_versions else None
        return Standing(self.ranks[agent], agent, redact(agent), version, strength, row)
