"""What a tally of scores says of two agents: their difference, and a likelihood ratio.

A score is from 0 to 1 and is the mean of `games` matches, so a pair's is one of five values. The
ratio is the generalized one that Fishtest and fastchess use.
"""

import math
from collections.abc import Mapping, Sequence
from statistics import NormalDist

from scipy.optimize import brentq

from arena.ratings.elo import ELO, Estimate, Z

Tally = Mapping[float, float]
"""How often each score occurred."""

LEVEL = 0.5

_NORMALIZED_ELO = 2 * ELO
_UNSEEN = 0.001  # The count of a score that could occur and has not.
_UNSEEN_EXTREME = 0.25  # Likewise, in an interval: together, one virtual draw in pairs.
_SHORTEST_ODDS = 16  # How much closer to 0 or 1 than the score its interval may reach.
_MOST_WIDENING = 5  # For three scores or fewer, which bound no score interval.
_MAX_ROUNDS = 100
_TOLERANCE = 1e-9


def logistic_elo(tally: Tally, z: float = Z) -> Estimate:
    """The difference in Elo that would give this mean score."""
    mean, _, error = _summary(tally)
    low = max(mean - z * error, mean / _SHORTEST_ODDS)
    high = min(mean + z * error, 1 - (1 - mean) / _SHORTEST_ODDS)
    return Estimate(*(ELO * math.log(score / (1 - score)) for score in (mean, low, high)))


def normalized_elo(tally: Tally, games: int = 2, z: float = Z) -> Estimate:
    """The lead in standard deviations of one match, scaled to be Elo where none is drawn."""
    mean, deviation, error = _summary(tally)
    scale = _NORMALIZED_ELO / (deviation * math.sqrt(games))
    return Estimate(*((mean - LEVEL + side * z * error) * scale for side in (0, -1, 1)))


def small_sample_z(tally: Tally) -> float:
    """The standard errors in half a 95% interval that holds for a few scores too.

    As in Wilson's score interval, the variance is taken about the mean that is being tested.
    """
    return Z / math.sqrt(max(1 - Z**2 / sum(tally.values()), _MOST_WIDENING**-2))


def deviations_ahead(elo: float, games: int = 2) -> float:
    """Normalized Elo as the mean's lead, in standard deviations of one score."""
    return elo * math.sqrt(games) / _NORMALIZED_ELO


def superiority(tally: Tally) -> float:
    mean, _, error = _summary(tally)
    return NormalDist(LEVEL, error).cdf(mean)


def log_likelihood_ratio(
    tally: Tally, elo0: float, elo1: float, *, normalized: bool, games: int = 2
) -> float:
    """How much likelier the tally is under the best distribution with `elo1` than with `elo0`."""
    counts = {step / (2 * games): _UNSEEN for step in range(2 * games + 1)}
    counts |= {score: count for score, count in tally.items() if count}
    scores, total = list(counts), sum(counts.values())
    shares = [count / total for count in counts.values()]

    def likeliest(elo: float) -> list[float]:
        if normalized:
            return _likeliest_with_lead(scores, shares, deviations_ahead(elo, games))
        mean = 1 / (1 + math.exp(-elo / ELO))
        return _likeliest_with_zero_mean([score - mean for score in scores], shares)

    terms = zip(counts.values(), likeliest(elo0), likeliest(elo1), strict=True)
    return sum(count * math.log(under1 / under0) for count, under0, under1 in terms)


def _likeliest_with_zero_mean(values: Sequence[float], shares: Sequence[float]) -> list[float]:
    """By Lagrange, each probability is its share over 1 + tilt * value, for one tilt."""
    terms = list(zip(values, shares, strict=True))

    def mean(tilt: float) -> float:
        return sum(value * share / (1 + tilt * value) for value, share in terms)

    inside = 1 - min(shares) / 2  # Further out, some probability would be over 1.
    tilt = brentq(mean, -inside / max(values), -inside / min(values), xtol=1e-14)
    return [share / (1 + tilt * value) for value, share in terms]


def _likeliest_with_lead(
    scores: Sequence[float], shares: Sequence[float], lead: float
) -> list[float]:
    """The mean is to be `lead` deviations above level.

    That is not linear in the probabilities, so its tangent is solved, again until it settles.
    """
    mean, deviation = LEVEL + lead / 4, 1 / 4
    for _ in range(_MAX_ROUNDS):
        tangent = [
            score - LEVEL - lead * (deviation + (score - mean) ** 2 / deviation) / 2
            for score in scores
        ]
        chances, before = _likeliest_with_zero_mean(tangent, shares), deviation
        mean, deviation = _moments(dict(zip(scores, chances, strict=True)))
        if abs(deviation - before) < _TOLERANCE:
            break
    return chances


def _summary(tally: Tally) -> tuple[float, float, float]:
    """The mean score, the deviation of one, and the mean's standard error."""
    counts = {**tally, **{end: tally.get(end) or _UNSEEN_EXTREME for end in (0.0, 1.0)}}
    mean, deviation = _moments(counts)
    return mean, deviation, deviation / math.sqrt(sum(counts.values()))


def _moments(tally: Tally) -> tuple[float, float]:
    total = sum(tally.values())
    mean = sum(score * count for score, count in tally.items()) / total
    variance = sum((score - mean) ** 2 * count for score, count in tally.items()) / total
    return mean, math.sqrt(variance)
