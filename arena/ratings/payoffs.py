"""Intervals on mean payoffs, for games in which the size of the payoff is the point."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import stdtr, stdtrit

from arena.ratings.results import CONFIDENCE, Floats, Ints, Results, totals

ENOUGH = 5
"""From fewer rounds or meetings, Student's t makes an interval too wide to be of use."""

_ROUNDING = 1e-12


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
    """Which of rounds, meetings and matches the error was judged by."""
    samples: tuple[_Sample, ...]

    def interval(self) -> tuple[float, float] | tuple[None, None]:
        if not self.error:
            return None, None
        margin = float(stdtrit(self.freedom, (1 + CONFIDENCE) / 2)) * self.error
        return self.mean - margin, self.mean + margin

    def superiority(self, other: "MeanPayoff") -> float | None:
        """The likelihood that this mean is truly the higher. Luck that both shared cancels."""
        if not (self.error and other.error):
            return None
        level = max(self.level, other.level)
        shared = _correlation(self.samples[level], other.samples[level]) * self.error * other.error
        error = math.sqrt(max(self.error**2 + other.error**2 - 2 * shared, 0))
        gap = (self.mean - other.mean) / max(error, _ROUNDING * self.error)
        return float(stdtr(min(self.freedom, other.freedom), gap))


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
    """Judge by the largest unit that shows any spread, and failing all by the field's `spread`."""
    mean, is_fresh = float(payoffs.mean()), ~results.repeats[matches]
    samples = []
    for units in (results.rounds[matches], results.meetings[matches], matches):
        distinct, codes = np.unique(units, return_inverse=True)
        deviations = totals(codes, payoffs - mean) / len(payoffs)
        samples.append(_Sample(distinct, deviations, len(np.unique(codes[is_fresh]))))
    for level, (sample, enough) in enumerate(zip(samples, (ENOUGH, ENOUGH, 2), strict=True)):
        size = float(np.linalg.norm(sample.deviations))
        if sample.fresh >= enough and size > _ROUNDING * np.abs(payoffs).max():
            error = size * math.sqrt(len(sample.units) / (sample.fresh - 1))
            return MeanPayoff(mean, error, sample.fresh - 1, level, tuple(samples))
    count = max(samples[-1].fresh, 1)
    return MeanPayoff(mean, spread / math.sqrt(count), count, len(samples) - 1, tuple(samples))


def _correlation(one: _Sample, other: _Sample) -> float:
    _, here, there = np.intersect1d(one.units, other.units, assume_unique=True, return_indices=True)
    scale = np.linalg.norm(one.deviations) * np.linalg.norm(other.deviations)
    return float(one.deviations[here] @ other.deviations[there] / scale) if scale else 0.0
