"""The legal plays of a roll. Compiled: see `arena.kernel`.

A play is up to four steps of one die each, the first in the lowest bits. A step is:

      10   9         5 4         0
    | hit |   target  |   source  |
"""

from arena.kernel import Words, highest_bit, lowest_bit, scratch, shift_right
from arena_games.backgammon.layout import BAR, HOME, OFF, PLACES, POINTS, count_at, places_with

PLACE_BITS = 5
PLACE_MASK = (1 << PLACE_BITS) - 1
HIT = 1 << 2 * PLACE_BITS
STEP_BITS = 2 * PLACE_BITS + 1
PASS = 0
MAX_PLAYS = 3_060
"""The ways to choose four sources among fifteen checkers, with repeats."""


def list_plays(own: Words, other: Words, high: int, low: int, out: Words) -> int:
    """Write one play for each position that the roll can lead to, and return how many."""
    counts = scratch(PLACES)
    for place in range(PLACES):
        counts[place] = count_at(own, place)
    occupied, blocked = places_with(own, 1), mirrored(places_with(other, 2))
    blots = mirrored(places_with(other, 1)) & ~blocked

    # As many dice as possible must be played, and of two that can't both be, the higher.
    for steps in range(4 if high == low else 2, 0, -1):
        found = extend(counts, occupied, blocked, blots, high, low, BAR, steps, PASS, 0, out, 0)
        if high != low and (steps == 2 or found == 0):
            found = extend(
                counts, occupied, blocked, blots, low, high, BAR, steps, PASS, 0, out, found
            )
        if found:
            return found if high == low else drop_repeats(out, found)
    out[0] = PASS
    return 1


def mirrored(mask: int) -> int:
    """A mask's points in the other side's numbering."""
    points, mask = 0, mask & POINTS
    while mask:
        points |= 1 << BAR - lowest_bit(mask)
        mask &= mask - 1
    return points


def sources_for(die: int, occupied: int, blocked: int) -> int:
    """The mask of the places from which a checker can play this die."""
    rearmost = highest_bit(occupied | 1 << OFF)
    sources = occupied & ~(blocked << die) & -2 << die
    if rearmost == BAR:
        return sources & 1 << BAR
    if rearmost <= HOME:
        return sources | occupied & 1 << min(die, rearmost)  # Bearing off
    return sources


def extend(
    counts: Words,
    occupied: int,
    blocked: int,
    blots: int,
    die: int,
    next_die: int,
    highest: int,
    steps: int,
    play: int,
    made: int,
    out: Words,
    found: int,
) -> int:
    """Add every way to bring `play` from `made` steps to `steps`, and return the new count.

    Any legal play is also legal with its sources in falling order, so none exceeds `highest`.
    For a double, that alone keeps out repeats.
    """
    sources = sources_for(die, occupied, blocked) & (2 << highest) - 1
    while sources:
        source = highest_bit(sources)
        sources ^= 1 << source
        target = max(source - die, OFF)
        step = source | target << PLACE_BITS | HIT * (blots >> target & 1)
        longer, left = play | step << made * STEP_BITS, blots & ~(1 << target)
        if made + 1 == steps:
            out[found] = longer
            found += 1
            continue
        counts[source] -= 1
        counts[target] += 1
        after = (occupied ^ (counts[source] == 0) << source | 1 << target) & ~(1 << OFF)
        found = extend(
            counts, after, blocked, left, next_die, die, source, steps, longer, made + 1, out, found
        )
        counts[source] += 1
        counts[target] -= 1
    return found


def drop_repeats(out: Words, found: int) -> int:
    """Keep the first of the plays that have the same effect."""
    effects = scratch(MAX_PLAYS)
    kept = seen = 0
    for index in range(found):
        key = effects[kept] = effect(out[index])
        # Most plays are new, and a bit for each hashed key shows that without a scan.
        bit = 1 << shift_right(key * 0x9E3779B97F4A7C15, 58)
        first = 0 if seen & bit else kept
        while effects[first] != key:
            first += 1
        if first == kept:
            out[kept] = out[index]
            kept, seen = kept + 1, seen | bit
    return kept


def effect(play: int) -> int:
    """A key for a play of up to two steps. Keys are equal exactly when the positions after are."""
    second = play >> STEP_BITS
    source, target = play & PLACE_MASK, play >> PLACE_BITS & PLACE_MASK
    next_source, next_target = second & PLACE_MASK, second >> PLACE_BITS & PLACE_MASK
    hits = (play & HIT != 0) << target | (second & HIT != 0) << next_target
    if target == next_source:
        target = next_source = OFF
    key = hits
    for place in (source, next_source, min(target, next_target), max(target, next_target)):
        key = key << PLACE_BITS | place
    return key
