"""Backgammon's evaluation, counted in pips. Compiled: see `arena.kernel`."""

import math

from arena.kernel import Words, highest_bit, lowest_bit, popcount
from arena_games.backgammon.layout import (
    BAR,
    HOME,
    OFF,
    POINTS,
    SIDE_WORDS,
    checkers_in,
    count_at,
    places_with,
)

HALF_A_ROLL = 4
WASTE = 2
"""What bearing off a checker costs beyond its pips."""
OUTSIDE = 1
"""What a checker short of home adds in a race, so that all come home before any goes deep."""
POINT_WORTH = [0, 2, 4, 7, 10, 12, 12, 8, 6, 4, 3, 2, 1, 2, 1, 1, 1, 1, 4, 2, 6, 5, 3, 2, 1, 0]
"""The value of holding each point, while the sides can still meet."""
BURIED = (0, 4, 3, 1)
"""The penalty for each checker on a point so deep that it is out of play."""
PRIME_WORTH = [0, 0, 1, 3, 8, 16, 28]
"""The value of a prime of each length in front of an opposing checker."""
ON_THE_BAR = [3, 4, 6, 10, 16, 26, 40]
"""The penalty for a checker on the bar, by the number of home points held against it."""
RACE_SPREAD, CONTACT_SPREAD = 1.3, 3.0
"""A lead of this many times the square root of all the pips left wins about six games in seven."""


HOME_POINTS = (2 << HOME) - 2


def _reach(high: int, low: int) -> set[int]:
    return {high, low, high + low} | ({3 * high, 4 * high} if high == low else set())


_REACH = [_reach(first, second) for first in range(1, 7) for second in range(1, 7)]
ROLLS = len(_REACH)

# A table looks up a mask's bits 1 to 24 a byte at a time.
_BYTES = [
    [{first + bit for bit in range(8) if byte >> bit & 1} for byte in range(256)]
    for first in (1, 9, 17)
]
HELD_WORTH = [[sum(POINT_WORTH[point] for point in points) for points in row] for row in _BYTES]
HITTING_ROLLS = [
    [sum(1 << roll for roll in range(ROLLS) if _REACH[roll] & distances) for distances in row]
    for row in _BYTES
]
"""The mask of the 36 rolls with which one checker can go any of these distances."""


def equity(mover: Words, other: Words) -> float:
    """The equity of the side on roll, strictly between -1 and 1."""
    own_pips, other_pips = pips(mover), pips(other)
    own_places, other_places = places_with(mover, 1), places_with(other, 1)
    lead = float(other_pips - own_pips + HALF_A_ROLL)
    if rearmost(own_places) + rearmost(other_places) > BAR:
        own_held, other_held = places_with(mover, 2) & POINTS, places_with(other, 2) & POINTS
        lead += structure(mover, own_held, other_places, other_held) - structure(
            other, other_held, own_places, own_held
        )
        own_risk = exposure(own_places & ~own_held, other_places, other_held)
        other_risk = exposure(other_places & ~other_held, own_places, own_held)
        # The mover's blots matter less, since it may yet cover them.
        lead += other_risk - own_risk / 3
        spread = CONTACT_SPREAD
    else:
        lead += wastage(other) - wastage(mover)
        spread = RACE_SPREAD
    return lead / math.sqrt(lead * lead + spread * spread * (own_pips + other_pips))


def pips(side: Words) -> int:
    total = 0
    for word in range(SIDE_WORDS):
        within_word = side[word] * 0x0001_0203_0405_0607 >> 56  # Byte n counts n times.
        total += within_word + 8 * word * checkers_in(side[word])
    return total


def rearmost(places: int) -> int:
    return highest_bit(places | 1 << OFF)


def wastage(side: Words) -> int:
    outside = count_at(side, HOME + 1) + checkers_in(side[1] + side[2] + side[3])
    on_board = checkers_in(side[0] + side[1] + side[2] + side[3]) - count_at(side, OFF)
    return WASTE * on_board + OUTSIDE * outside


def cost_of_bar(held_against: int) -> int:
    return ON_THE_BAR[popcount(held_against & HOME_POINTS)]


def structure(side: Words, held: int, enemies: int, enemy_held: int) -> int:
    """The worth of a side's points and best prime, less its buried and barred checkers."""
    total = -count_at(side, BAR) * cost_of_bar(enemy_held)
    for byte in range(3):
        total += HELD_WORTH[byte][held >> 1 + 8 * byte & 0xFF]
    for point in range(1, len(BURIED)):
        total -= count_at(side, point) * BURIED[point]
    primes, longest = held & -2 << BAR - rearmost(enemies), 0
    for _ in range(HOME):
        longest += primes != 0
        primes &= primes >> 1
    return total + PRIME_WORTH[longest]


def exposure(blots: int, attackers: int, attackers_held: int) -> float:
    """The pips that a side can expect to lose to the attacker's next roll, ignoring blocks."""
    blots, entering, total = blots & POINTS, cost_of_bar(attackers_held), 0
    while blots:
        point = lowest_bit(blots)
        blots &= blots - 1
        distances, rolls = attackers >> BAR - point, 0
        for byte in range(3):
            rolls |= HITTING_ROLLS[byte][distances >> 1 + 8 * byte & 0xFF]
        total += popcount(rolls) * (BAR - point + entering)
    return total / ROLLS
