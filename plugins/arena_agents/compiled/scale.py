"""Puts payoffs and evaluations on one scale, so that a search can compare and average them.

A game's own evaluation is a guess at the payoff, and needs no help. An agent's may have any scale,
and bending it to fit would change its averages. So it is left as it is, and wins and losses are
moved outwards by a margin, until they lie beyond every evaluation that the search has met.

The searches in Python and the compiled one share this module.
"""

import math

import arena
from arena.kernel import Struct

PLY_COST = 1e-12
"""The share of its size that a win loses, or a loss gains, by coming one ply later."""
LARGEST_ESTIMATE = 1e30
"""An infinite evaluation is taken as this, so that it can be averaged."""
MAX_DEPTH = arena.MAX_DEPTH


class Scale(Struct):
    low: float
    high: float
    """With `low`, the game's payoff range. A payoff above the middle is a win."""
    margin: float
    counts_plies: bool
    """Whether a quicker win and a slower loss are worth a trace more."""
    lowest_win: float
    highest_loss: float
    lowest_estimate: float
    highest_estimate: float
    """With the three above, the extremes that this iteration has met."""


def end_value(scale: Scale, payoff: float, depth: int) -> float:
    """The value of a finished game, which was reached with `depth` plies to spare."""
    payoff = float(payoff)  # A NumPy number may be too coarse for the cost of a ply.
    shift, middle = scale.margin, (scale.low + scale.high) / 2
    if math.isnan(middle):  # The range is endless both ways.
        middle = 0.0
    if scale.counts_plies:
        shift -= PLY_COST * (1 + abs(payoff) + scale.margin) * (MAX_DEPTH - depth)
    if payoff > middle:
        scale.lowest_win = min(scale.lowest_win, payoff)
        return payoff + shift
    if payoff < middle:
        scale.highest_loss = max(scale.highest_loss, payoff)
        return payoff - shift
    return payoff


def note_estimate(scale: Scale, value: float) -> float:
    """Record a value of the agent's own evaluation, and return it."""
    value = max(-LARGEST_ESTIMATE, min(value, LARGEST_ESTIMATE))
    scale.lowest_estimate = min(scale.lowest_estimate, value)
    scale.highest_estimate = max(scale.highest_estimate, value)
    return value


def forget_extremes(scale: Scale) -> None:
    scale.lowest_win = scale.lowest_estimate = math.inf
    scale.highest_loss = scale.highest_estimate = -math.inf


def overlap(scale: Scale) -> float:
    """How far the evaluations reach into the wins or the losses."""
    return max(
        scale.highest_estimate - scale.lowest_win, scale.highest_loss - scale.lowest_estimate
    )


def widen(scale: Scale) -> bool:
    """Raise the margin if an evaluation has reached a win or a loss, and say whether one had."""
    if overlap(scale) < scale.margin:
        return False
    # A power of two seldom depends on which evaluations were pruned away.
    scale.margin = 2.0 ** math.ceil(math.log2(max(2 * overlap(scale), 1)))
    return True


def certain_payoff(scale: Scale, value: float) -> float | None:
    """The highest or the lowest payoff, if a value shows that it is certain."""
    if value >= scale.high + scale.margin and value > scale.highest_estimate:
        return scale.high
    if value <= scale.low - scale.margin and value < scale.lowest_estimate:
        return scale.low
    return None
