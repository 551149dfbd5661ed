"""Intervals on mean payoffs, for games in which the size of the payoff is the point."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from arena.ratings.results import ENOUGH, FEWEST_OPENINGS, Floats, Ints, Results, totals
from arena.ratings.student import share_below, student

_ROUNDING = 1e-12
_OPENINGS, _ROUNDS, _MEETINGS, _MATCHES = range(4)


class _Sample(NamedTuple):
    """An agent's payoffs, cut into units that are taken as independent."""

    units: Ints
    deviations: Floats
    """How far each unit pulls the mean."""
    fresh: int
    """The units that are not mere repeats."""


@dataclass(frozen=True)
class MeanPayoff:
    mean: float
    error: float
    freedom: int
    level: int
    """Which of openings, rounds, meetings and matches the error was judged by."""
    samples: tuple[_Sample, ...]

    @property
    def margin(self) -> float:
        return student(self.freedom) * self.error

    def interval(self) -> tuple[float, float] | tuple[None, None]:
        if not self.error:
            return None, None
        return self.mean - self.margin, self.mean + self.margin

    def superiority(self, other: "MeanPayoff") -> float | None:
        """The likelihood that this mean is truly the higher. Luck that both shared cancels."""
        if not (self.error and other.error):
            return None
        level = max(self.level, other.level)
        shared = _correlation(self.samples[level], other.samples[level]) * self.error * other.error
        error = math.sqrt(max(self.error**2 + other.error**2 - 2 * shared, 0))
        gap = (self.mean - other.mean) / max(error, _ROUNDING * self.error)
        return share_below(gap, min(self.freedom, other.freedom))


def mean_payoffs(results: Results) -> dict[int, MeanPayoff]:
    """For each agent that has played."""
    agents, seats = results.agents.ravel(), results.agents.shape[1]
    order = np.argsort(agents, kind="stable")
    present, starts = np.unique(agents[order], return_index=True)
    spread = float(results.payoffs.std())
    return {
        int(agent): _mean_payoff(results, own // seats, results.payoffs.ravel()[own], spread)
        for agent, own in zip(present, np.split(order, starts[1:]), strict=True)
    }


def _mean_payoff(results: Results, matches: Ints, payoffs: Floats, spread: float) -> MeanPayoff:
    """Judge by the largest unit that shows any spread, and failing all by the field's `spread`.

    Where a book is cycled, judge by its openings if that makes the interval wider.
    """
    mean, is_fresh = float(payoffs.mean()), ~results.repeats[matches]
    samples, larger = [], (results.openings, results.rounds, results.meetings)
    for units in (*(each[matches] for each in larger), matches):
        distinct, codes = np.unique(units, return_inverse=True)
        deviations = totals(codes, payoffs - mean) / len(payoffs)
        samples.append(_Sample(distinct, deviations, len(np.unique(codes[is_fresh]))))

    def judged(level: int, enough: int) -> MeanPayoff | None:
        sample = samples[level]
        size = float(np.linalg.norm(sample.deviations))
        if sample.fresh < enough or size <= _ROUNDING * np.abs(payoffs).max():
            return None
        error = size * math.sqrt(len(sample.units) / (sample.fresh - 1))
        return MeanPayoff(mean, error, sample.fresh - 1, level, tuple(samples))

    count = max(samples[_MATCHES].fresh, 1)
    by_field = MeanPayoff(mean, spread / math.sqrt(count), count, _MATCHES, tuple(samples))
    found = judged(_ROUNDS, ENOUGH) or judged(_MEETINGS, ENOUGH) or judged(_MATCHES, 2) or by_field
    by_opening = judged(_OPENINGS, FEWEST_OPENINGS) if results.cycles_a_book else None
    return by_opening if by_opening and by_opening.margin > found.margin else found


def _correlation(one: _Sample, other: _Sample) -> float:
    _, here, there = np.intersect1d(one.units, other.units, assume_unique=True, return_indices=True)
    scale = np.linalg.norm(one.deviations) * np.linalg.norm(other.deviations)
    return float(one.deviations[here] @ other.deviations[there] / scale) if scale else 0.0
