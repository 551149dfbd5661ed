"""Student's t distribution, by the finite series of Abramowitz and Stegun, 26.7.3 and 26.7.4.

SciPy has it too, but takes longer to load than a small tournament's standings take in all.
"""

import math
from functools import cache

import numpy as np

from arena.ratings.results import CONFIDENCE

_TOLERANCE = 1e-10


def share_below(t: float, freedom: int) -> float:
    angle = math.atan(t / math.sqrt(freedom))
    sine, cosine = math.sin(angle), math.cos(angle)
    steps = np.arange(2 + freedom % 2, freedom - 1, 2)
    series = 1 + float(np.cumprod((steps - 1) / steps * cosine**2).sum())
    if freedom % 2 == 0:
        within = sine * series
    else:
        within = 2 / math.pi * (angle + (sine * cosine * series if freedom > 1 else 0))
    return min(max((1 + within) / 2, 0), 1)


@cache
def student(freedom: int) -> float:
    """The standard errors on each side of an interval, found by Newton's method."""
    t, step = 0.0, math.inf
    while step > _TOLERANCE:
        step = ((1 + CONFIDENCE) / 2 - share_below(t, freedom)) / _density(t, freedom)
        t += step
    return t


def _density(t: float, freedom: int) -> float:
    scale = math.lgamma((freedom + 1) / 2) - math.lgamma(freedom / 2)
    fall = (freedom + 1) / 2 * math.log1p(t**2 / freedom)
    return math.exp(scale - fall) / math.sqrt(freedom * math.pi)
