"""A kernel that puts every question to Python, so that a compiled search can play any game.

A state holds its ply, whether it has ended, and the `id` of the function that answers each
question. Once an answer has raised, all of them are 0, until the search sees that it must stop.
"""

from arena.kernel import FAILED, FIRST_WORD, ONGOING, SEAT, Words, address, call_python, mix

QUESTIONS = ("moves", "play", "outcome", "evaluate", "key", "priority", "is_noisy", "is_forced")
PLY, ENDED, MOVES, PLAY, OUTCOME, EVALUATE, KEY, PRIORITY, IS_NOISY, IS_FORCED, WORDS = range(
    FIRST_WORD, FIRST_WORD + 11
)
MAX_MOVES = 4096
OVER = 2
"""What `play` is told, in place of the next seat, when the game has ended."""

_AHEAD_OF_LOSING_MOVES = 1 << 20


def ask(state: Words, question: int, about: int) -> int:
    answer = call_python(state[question], state[PLY], about)
    return 0 if answer == FAILED else answer


def moves(state: Words, out: Words) -> int:
    return ask(state, MOVES, address(out))


def play(state: Words, move: int, child: Words) -> None:
    for word in range(WORDS):
        child[word] = state[word]
    seat = ask(state, PLAY, move)
    child[PLY], child[ENDED] = state[PLY] + 1, seat == OVER
    child[SEAT] = state[SEAT] if seat == OVER else seat


def outcome(state: Words) -> int:
    return ask(state, OUTCOME, state[SEAT]) if state[ENDED] else ONGOING


def evaluate(state: Words) -> int:
    return ask(state, EVALUATE, state[SEAT])


def key(state: Words) -> int:
    return mix(ask(state, KEY, 0))


def priority(state: Words, move: int) -> int:
    # Only a kernel promises that a noisy move of negative priority may be skipped.
    return ask(state, PRIORITY, move) + _AHEAD_OF_LOSING_MOVES


def is_noisy(state: Words, move: int) -> bool:
    return ask(state, IS_NOISY, move) != 0


def is_forced(state: Words) -> bool:
    return ask(state, IS_FORCED, 0) != 0
