"""A kernel whose functions all call back into Python, so that a compiled search can play any game.

A state holds its ply, whether it has ended, and the `id` of the Python function behind each
callback. Once a callback has raised, all of them return 0, until the search sees that it must stop.
"""

from arena.kernel import FAILED, FIRST_WORD, ONGOING, SEAT, Words, address, call_python, mix

NAMES = ("moves", "play", "outcome", "evaluate", "key", "priority", "is_noisy", "is_forced")
PLY, ENDED, MOVES, PLAY, OUTCOME, EVALUATE, KEY, PRIORITY, IS_NOISY, IS_FORCED, WORDS = range(
    FIRST_WORD, FIRST_WORD + 11
)
MAX_MOVES = 4096
OVER = 2
"""What the `play` callback returns, in place of the next seat, when the game has ended."""

_AHEAD_OF_LOSING_MOVES = 1 << 20


def call_back(state: Words, callback: int, argument: int) -> int:
    result = call_python(state[callback], state[PLY], argument)
    return 0 if result == FAILED else result


def moves(state: Words, out: Words) -> int:
    return call_back(state, MOVES, address(out))


def play(state: Words, move: int, child: Words) -> None:
    for word in range(WORDS):
        child[word] = state[word]
    seat = call_back(state, PLAY, move)
    child[PLY], child[ENDED] = state[PLY] + 1, seat == OVER
    child[SEAT] = state[SEAT] if seat == OVER else seat


def outcome(state: Words) -> int:
    return call_back(state, OUTCOME, state[SEAT]) if state[ENDED] else ONGOING


def evaluate(state: Words) -> int:
    return call_back(state, EVALUATE, state[SEAT])


def key(state: Words) -> int:
    return mix(call_back(state, KEY, 0))


def priority(state: Words, move: int) -> int:
    # Only a kernel promises that a noisy move of negative priority may be skipped.
    return call_back(state, PRIORITY, move) + _AHEAD_OF_LOSING_MOVES


def is_noisy(state: Words, move: int) -> bool:
    return call_back(state, IS_NOISY, move) != 0


def is_forced(state: Words) -> bool:
    return call_back(state, IS_FORCED, 0) != 0
