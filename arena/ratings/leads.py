"""The sequential test's likelihood ratio for leads in payoff, which may be rare and large.

An agent that wins 1 nineteen times in twenty and else loses 19 is no better than one that takes 0,
but looks it until the loss comes up. So a hypothesis may give some probability to a lead that has
not been seen, anywhere within the game's reach. This is Owen's empirical likelihood, with bounds.
"""

import math
from collections.abc import Mapping
from functools import cache

import numpy as np
from scipy.optimize import brentq

from arena.ratings.pairs import deviations_ahead
from arena.ratings.results import Floats

_TINY = 1e-3
_TOLERANCE = 1e-4
_INSIDE = 1 - 1e-12


def log_likelihood_ratio(
    tally: Mapping[float, float], elo0: float, elo1: float, reach: float
) -> float:
    """How much likelier the leads of some pairs are with normalized `elo1` than with `elo0`.

    Evidence for H1 must survive a loss of `reach`, and evidence for H0 such a win. Where neither
    does, the ratio is 0.
    """
    widest = max(map(abs, tally)) or reach or 1
    leads, counts = np.array(list(tally)) / widest, np.array(list(tally.values()), float)
    far = max(reach / widest, 1)

    def ratio(low: float, high: float) -> float:
        under0, under1 = (
            _log_likelihood(leads, counts, deviations_ahead(elo), low, high) for elo in (elo0, elo1)
        )
        return under1 - under0

    despite_a_loss = ratio(-far, 1)
    return despite_a_loss if despite_a_loss > 0 else min(ratio(-1, far), 0)


def _log_likelihood(leads: Floats, counts: Floats, ahead: float, low: float, high: float) -> float:
    """Of the likeliest distribution from `low` to `high` whose mean is `ahead` deviations over 0.

    That is not linear in the probabilities, so its tangent at some deviation is solved, and the
    deviation is sought that the solution itself has. The tangent is a parabola, and an unseen lead
    is of most use at one of its extremes.
    """
    if ahead < 0:
        return _log_likelihood(-leads, counts, -ahead, -high, -low)
    shares, stretch = counts / counts.sum(), 1 + ahead**2

    @cache
    def solved(log_deviation: float) -> tuple[float, float]:
        """The log-likelihood, and the log of the mean square over the one that was assumed."""
        deviation = math.exp(log_deviation)
        vertex = min(deviation * stretch / ahead, high) if ahead else high
        points = np.append(leads, [low, vertex, high])
        tangent = stretch * points - ahead * (stretch * deviation + points**2 / deviation) / 2
        chances = _likeliest_with_zero_mean(tangent, shares)
        excess = math.log(chances @ points**2 / (stretch * deviation**2)) if ahead else 0
        return float(counts @ np.log(chances[: len(leads)])), excess

    if not ahead:
        return solved(0)[0]
    # Beyond either of these, no distribution within the bounds has such a deviation and mean.
    most = math.log(min(max(-low, high) / math.sqrt(stretch), high / ahead))
    least = math.log(_TINY * np.abs(leads[leads != 0]).min(initial=1))
    if solved(least)[1] * solved(most)[1] >= 0:
        return max(solved(least)[0], solved(most)[0])
    return solved(brentq(lambda at: solved(at)[1], least, most, xtol=_TOLERANCE))[0]


def _likeliest_with_zero_mean(values: Floats, shares: Floats) -> Floats:
    """A probability for each value. Those beyond `shares` are unseen.

    By Lagrange, a seen value's is its share over 1 + tilt * value. Where no tilt is enough, the
    most extreme value takes the probability that is left over.
    """
    seen = values[: len(shares)]

    def mean(tilt: float) -> float:
        return float(shares @ (seen / (1 + tilt * seen)))

    extreme = values.argmin() if mean(0) > 0 else values.argmax()
    steepest = -_INSIDE / values[extreme]
    is_enough = mean(0) * mean(steepest) <= 0
    tilt = brentq(mean, 0, steepest, xtol=1e-12 * abs(steepest)) if is_enough else steepest
    chances = np.zeros(len(values))
    chances[: len(seen)] = shares / (1 + tilt * seen)
    if not is_enough:
        chances[extreme] += -mean(tilt) / values[extreme]
    return chances
