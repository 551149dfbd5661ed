"""The orders in which a group can sit round a table, arranged to be fair as early as possible."""

from collections.abc import Iterator
from itertools import permutations

Order = tuple[int, ...]
"""Places in a group. Rotations count as one order, so each begins with 0."""


def rounds_to_balance(seats: int) -> int:
    """The length of a block of `table_orders`."""
    return 1 if seats < 3 else seats - 1 if seats % 2 else 2 * (seats - 1)


def table_orders(seats: int) -> Iterator[Order]:
    """Every order once: first the group's own, and after each order its reverse.

    They come in blocks, in each of which everyone follows everyone equally often. A block is a
    Williams design: the others stand in a ring, and are seated along a zigzag through it, which
    turns by one step at a time.
    """
    others = seats - 1
    if others < 2:
        yield tuple(range(seats))
        return
    zigzag = [(step + 1) // 2 * (1 if step % 2 else -1) % others for step in range(others)]
    first, *rest = (1 + zigzag.index(place) for place in range(others))
    for ring in ((first, *arranged) for arranged in permutations(rest)):
        # A zigzag's reverse is its half turn in an even ring, and in an odd ring its mirror image.
        if others % 2 and ring[1] > ring[-1]:
            continue
        for turn in range(others if others % 2 else others // 2):
            order = [ring[(place + turn) % others] for place in zigzag]
            yield (0, *order)
            yield (0, *reversed(order))
