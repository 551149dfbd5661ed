"""The cycles that standings point out: agents that each beat the next."""

from collections.abc import Iterable, Mapping
from typing import Any


def cycles_in(standings: Iterable[Mapping[str, Any]]) -> list[list[str]]:
    """Each cycle once, starting with the best of its agents."""
    cycles: dict[frozenset[str], list[str]] = {}
    for row in standings:
        if cycle := row["cycle"]:
            cycles.setdefault(frozenset(cycle), cycle)
    return list(cycles.values())
