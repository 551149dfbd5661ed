"""The legal plays of a roll. Compiled: see `arena.kernel`.

A side is 26 counts of checkers, in its own numbering: off the board, points 1 to 24, the bar. A
checker moves down the numbers, and one side's point p is the other's 25 - p.

A play is up to four steps of one die each, the first in the lowest bits. A step is:

      10   9         5 4         0
    | hit |   target  |   source  |
"""

from arena.kernel import Words, offset, scratch

OFF, BAR = 0, 25
PLACES = 26
BOTH_SIDES = 2 * PLACES
HOME = 6
CHECKERS = 15

PLACE_BITS = 5
PLACE_MASK = (1 << PLACE_BITS) - 1
HIT = 1 << 2 * PLACE_BITS
STEP_BITS = 2 * PLACE_BITS + 1
PASS = 0
MAX_PLAYS = 3_060
"""The ways to choose four sources among fifteen checkers, with repeats."""


def unpack(packed: Words, counts: Words) -> None:
    """Spread both sides' counts, the mover's first, from a byte each to a word each."""
    for place in range(BOTH_SIDES):
        counts[place] = packed[place // 8] >> place % 8 * 8 & 0xFF


def list_plays(packed: Words, high: int, low: int, out: Words) -> int:
    """Write one play for each position that the roll can lead to, and return how many."""
    counts = scratch(BOTH_SIDES)
    unpack(packed, counts)
    other = offset(counts, PLACES)
    blocked = blots = 0
    for point in range(1, BAR):
        blocked |= (other[BAR - point] > 1) << point
        blots |= (other[BAR - point] == 1) << point

    # As many dice as possible must be played, and of two that can't both be, the higher.
    for steps in range(4 if high == low else 2, 0, -1):
        found = extend(counts, blocked, blots, high, low, BAR, steps, PASS, 0, out, 0)
        if high != low and (steps == 2 or found == 0):
            found = extend(counts, blocked, blots, low, high, BAR, steps, PASS, 0, out, found)
        if found:
            return found if high == low else drop_repeats(out, found)
    out[0] = PASS
    return 1


def extend(
    counts: Words,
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
    if made == steps:
        out[found] = play
        return found + 1
    rearmost = BAR
    while rearmost > OFF and counts[rearmost] == 0:
        rearmost -= 1
    lowest = BAR if rearmost == BAR else 1
    for source in range(min(highest, rearmost), lowest - 1, -1):
        target = max(source - die, OFF)
        if counts[source] == 0 or blocked >> target & 1:
            continue
        if target == OFF and (rearmost > HOME or (source < die and source < rearmost)):
            continue
        step = source | target << PLACE_BITS | HIT * (blots >> target & 1)
        longer, left = play | step << made * STEP_BITS, blots & ~(1 << target)
        counts[source] -= 1
        counts[target] += 1
        found = extend(
            counts, blocked, left, next_die, die, source, steps, longer, made + 1, out, found
        )
        counts[source] += 1
        counts[target] -= 1
    return found


def drop_repeats(out: Words, found: int) -> int:
    """Keep the first of the plays that have the same effect."""
    effects = scratch(MAX_PLAYS)
    kept = 0
    for index in range(found):
        effects[kept] = effect(out[index])
        first = 0
        while effects[first] != effects[kept]:
            first += 1
        if first == kept:
            out[kept] = out[index]
            kept += 1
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
