"""Backgammon's evaluation, counted in pips. Compiled: see `arena.kernel`."""

import math

from arena.kernel import Words, offset, scratch
from arena_games.backgammon.plays import BAR, BOTH_SIDES, HOME, PLACES, unpack

HALF_A_ROLL = 4
WASTE = 2
"""What bearing off a checker costs beyond its pips."""
OUTSIDE = 1
"""What a checker short of home adds in a race, so that all come home before any goes deep."""
POINT_WORTH = [0, 2, 4, 7, 10, 12, 12, 8, 6, 4, 3, 2, 1, 2, 1, 1, 1, 1, 4, 2, 6, 5, 3, 2, 1, 0]
"""The value of holding each point, while the sides can still meet."""
BURIED = [0, 4, 3, 1] + [0] * 22
"""The penalty for each checker on a point so deep that it is out of play."""
PRIME_WORTH = [0, 0, 1, 3, 8, 16, 28]
"""The value of a prime of each length in front of an opposing checker."""
ON_THE_BAR = [3, 4, 6, 10, 16, 26, 40]
"""The penalty for a checker on the bar, by the number of home points held against it."""
RACE_SPREAD, CONTACT_SPREAD = 1.3, 3.0
"""A lead of this many times the square root of all the pips left wins about six games in seven."""


def _reach(high: int, low: int) -> int:
    distances = {high, low, high + low} | ({3 * high, 4 * high} if high == low else set())
    return sum(1 << distance for distance in distances)


REACH = [_reach(first, second) for first in range(1, 7) for second in range(1, 7)]
"""For each of the 36 rolls, the distances that one checker can go, as a mask."""
ROLLS = len(REACH)


def evaluate(packed: Words) -> float:
    """The equity of the side on roll, strictly between -1 and 1."""
    mover = scratch(BOTH_SIDES)
    unpack(packed, mover)
    other = offset(mover, PLACES)
    own_pips, other_pips = pips(mover), pips(other)
    lead = float(other_pips - own_pips + HALF_A_ROLL)
    if rearmost(mover) + rearmost(other) > BAR:
        lead += structure(mover, other) - structure(other, mover)
        # The mover's blots matter less, since it may yet cover them.
        lead += exposure(other, mover) - exposure(mover, other) / 3
        spread = CONTACT_SPREAD
    else:
        lead += wastage(other) - wastage(mover)
        spread = RACE_SPREAD
    return lead / math.sqrt(lead * lead + spread * spread * (own_pips + other_pips))


def pips(side: Words) -> int:
    total = 0
    for place in range(1, BAR + 1):
        total += place * side[place]
    return total


def rearmost(side: Words) -> int:
    place = BAR
    while place > 0 and side[place] == 0:
        place -= 1
    return place


def wastage(side: Words) -> int:
    total = 0
    for place in range(1, BAR + 1):
        total += side[place] * (WASTE + OUTSIDE * (place > HOME))
    return total


def closed_points(side: Words) -> int:
    held = 0
    for point in range(1, HOME + 1):
        held += side[point] > 1
    return held


def structure(side: Words, other: Words) -> int:
    """The worth of a side's points and best prime, less its buried and barred checkers."""
    total = row = longest = 0
    last_enemy = BAR - rearmost(other)
    for point in range(1, BAR):
        held = side[point] > 1
        total += held * POINT_WORTH[point] - side[point] * BURIED[point]
        row = row + 1 if held and point > last_enemy else 0
        longest = max(longest, row)
    barred = side[BAR] * ON_THE_BAR[closed_points(other)]
    return total + PRIME_WORTH[min(longest, HOME)] - barred


def exposure(side: Words, attacker: Words) -> float:
    """The pips that a side can expect to lose to the attacker's next roll, ignoring blocks."""
    attackers = 0
    for place in range(1, BAR + 1):
        attackers |= (attacker[place] > 0) << place
    entering = ON_THE_BAR[closed_points(attacker)]
    total = 0
    for point in range(1, BAR):
        if side[point] == 1:
            distances = attackers >> BAR - point
            for roll in range(ROLLS):
                total += (REACH[roll] & distances != 0) * (BAR - point + entering)
    return total / ROLLS
