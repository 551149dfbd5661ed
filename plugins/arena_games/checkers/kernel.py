"""The checkers kernel: `play` and `outcome`, and the other functions imported from beside it."""

from arena.kernel import ONGOING, REVERSIBLE, SEAT, Words, mix, swap_bytes
from arena_games.checkers.evaluation import evaluate, is_noisy, priority
from arena_games.checkers.layout import KINGS, MINE, THEIRS, WORDS, jumps_of, origin_of, step_of
from arena_games.checkers.moves import jumpers, moves, steppers
from arena_games.squares import ROW_8

__all__ = ["WORDS", "evaluate", "is_noisy", "moves", "priority"]

# Jumps keep to four lattices of eight squares, each with at most 17 ways to capture.
MAX_MOVES = 68
REPETITIONS = 3
FORTY_MOVES = 80
SCALE = 200
REDUCE = True


def play(state: Words, move: int, child: Words) -> None:
    square, taken = origin_of(move), 0
    for hop in range(jumps_of(move)):
        taken |= 1 << square + step_of(move, hop)
        square += 2 * step_of(move, hop)
    origin, target = 1 << origin_of(move), 1 << (square if taken else square + step_of(move, 0))
    by_king = state[KINGS] & origin
    kings = state[KINGS] & ~(origin | taken) | (target if by_king else target & ROW_8)

    # The board is turned over as it is written, for the next mover.
    child[MINE] = swap_bytes(state[THEIRS] ^ taken)
    child[THEIRS] = swap_bytes(state[MINE] ^ origin ^ target)
    child[KINGS] = swap_bytes(kings)
    child[SEAT] = 1 - state[SEAT]
    child[REVERSIBLE] = state[REVERSIBLE] + 1 if by_king and not taken else 0


def outcome(state: Words) -> int:
    stepping = steppers(state, 0) | steppers(state, 1) | steppers(state, 2) | steppers(state, 3)
    if not stepping and not jumpers(state):
        return -1
    return 0 if state[REVERSIBLE] >= FORTY_MOVES else ONGOING


def is_forced(state: Words) -> bool:
    """Whether the mover has a compulsory capture."""
    return jumpers(state) != 0


def key(state: Words) -> int:
    # Pieces stand on squares of one colour, so a mirrored board fits into another's gaps.
    return mix(mix(state[MINE] | swap_bytes(state[THEIRS])) + state[KINGS]) ^ -state[SEAT]
