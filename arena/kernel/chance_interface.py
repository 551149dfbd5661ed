"""What a chance kernel defines: the rules of a game with dice or draws, for any number of seats.

Word `SEAT` of a state is the seat to move, or `arena.CHANCE`, and the words after it are the
kernel's own. A move is one word, and so is an outcome of chance. No function changes the state
that it is given. This module is compiled with the kernel's names in place of its own.
"""

from arena.kernel.primitives import Words, mix
from arena.kernel.rules import ChanceRules

WORDS = 0
"""The size of a state, `SEAT` included."""
MAX_MOVES = 256
"""No position has more moves or outcomes. It is optional."""


def moves(state: Words, out: Words) -> int:
    """Write the legal moves or chance's outcomes in a stable order, and return their number."""
    raise NotImplementedError


def weight(state: Words, outcome: int) -> int:
    """An outcome's relative likelihood. It is optional where all are equally likely."""
    return 1


def play(state: Words, move: int, child: Words) -> None:
    """Write every word of the state after a move or an outcome, `SEAT` too."""
    raise NotImplementedError


def is_over(state: Words) -> bool:
    """Whether the game has ended. Called at every node."""
    raise NotImplementedError


def payoff(state: Words, seat: int) -> float:
    """A seat's payoff in a game that has ended."""
    raise NotImplementedError


def evaluate(state: Words, seat: int) -> float:
    """A guess at a seat's payoff, strictly inside the range. Chance may be the one to move."""
    raise NotImplementedError


# Built on the above


def describe(rules: ChanceRules) -> None:
    rules.words, rules.max_moves = WORDS, MAX_MOVES


def weigh(state: Words, outcomes: Words, count: int, out: Words) -> int:
    """Write each outcome's weight, and return the sum."""
    total = 0
    for index in range(count):
        out[index] = weight(state, outcomes[index])
        total += out[index]
    return total


def key(state: Words) -> int:
    """A hash of every word."""
    total = 0
    for word in range(WORDS):
        total += mix(state[word] + (word + 1) * 0x9E3779B97F4A7C15)
    return total
