"""The legal moves of a checkers position."""

from arena.kernel import SEAT, Words, lowest_bit, shift_right
from arena_games.checkers.layout import (
    DIRECTIONS_AT,
    JUMPS_AT,
    KINGS,
    MINE,
    STEPS,
    THEIRS,
    WHITE_AT,
    jumps_of,
)
from arena_games.squares import COLUMN_A, COLUMN_H

FORWARD = 2
"""The number of directions open to a man."""


def before(squares: int, direction: int) -> int:
    """The squares from which one step in a direction reaches these."""
    squares &= ~COLUMN_A if direction & 1 else ~COLUMN_H
    step = STEPS[direction]
    return shift_right(squares, step) if direction < FORWARD else squares << -step


def facing(state: Words, direction: int) -> int:
    """The mover's pieces that may go in a direction."""
    return state[MINE] if direction < FORWARD else state[MINE] & state[KINGS]


def jumpers(state: Words) -> int:
    empty, found = ~(state[MINE] | state[THEIRS]), 0
    for direction in range(4):
        prey = before(empty, direction) & state[THEIRS]
        found |= before(prey, direction) & facing(state, direction)
    return found


def steppers(state: Words, direction: int) -> int:
    return before(~(state[MINE] | state[THEIRS]), direction) & facing(state, direction)


def moves(state: Words, out: Words) -> int:
    count, side, origins = 0, state[SEAT] << WHITE_AT, jumpers(state)
    while origins:
        origin = lowest_bit(origins)
        origins &= origins - 1
        empty = ~(state[MINE] | state[THEIRS]) | 1 << origin
        directions = 4 if state[KINGS] >> origin & 1 else FORWARD
        count = add_jumps(side | origin, origin, directions, state[THEIRS], empty, out, count)
    if count:
        return count
    for direction in range(4):
        origins = steppers(state, direction)
        while origins:
            out[count] = direction << DIRECTIONS_AT | side | lowest_bit(origins)
            origins &= origins - 1
            count += 1
    return count


def add_jumps(
    move: int, square: int, directions: int, prey: int, empty: int, out: Words, count: int
) -> int:
    """List each way to finish a move that has come to `square`.

    A man on the far row has no forward jump left, so crowning ends its move.
    """
    listed = count
    for direction in range(directions):
        if before(before(empty, direction) & prey, direction) >> square & 1:
            step = STEPS[direction]
            longer = move + (1 << JUMPS_AT) | direction << DIRECTIONS_AT + 2 * jumps_of(move)
            left = prey ^ 1 << square + step
            count = add_jumps(longer, square + 2 * step, directions, left, empty, out, count)
    if count == listed:
        out[count] = move
        count += 1
    return count
