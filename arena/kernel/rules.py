"""A compiled kernel as a search sees it, and the conventions that both keep.

A state is `WORDS` words. The first two mean the same in every game:

    word 0   SEAT         who moves, 0 or 1
    word 1   REVERSIBLE   plies since a move that can't be undone; 0 if positions never repeat
    word 2   FIRST_WORD   from here on the kernel's own: the board, and the game's options
"""

from collections.abc import Callable

from arena.kernel.primitives import Struct, Words

SEAT, REVERSIBLE, FIRST_WORD = range(3)

ONGOING = 1 << 61
"""The `outcome` of a game that has not ended."""
MAX_SCORE = 1 << 31
"""An evaluation lies strictly between this and its negative."""
RULE_METHODS = (
    "to_move",
    "moves",
    "play",
    "is_over",
    "payoffs",
    "evaluate",
    "is_noisy",
    "priority",
)
"""The methods of a game that a kernel stands in for, unless one is overridden."""
_PLIES = 1 << 12


class Rules(Struct):
    """Pointers to a kernel's functions, and its constants. `interface` describes each."""

    words: int
    max_moves: int
    repetitions: int
    margin: int
    scale: int
    reduce: bool
    finite: bool
    moves: Callable[[Words, Words], int]
    play: Callable[[Words, int, Words], None]
    outcome: Callable[[Words], int]
    setup: Callable[[Words], None]
    evaluate: Callable[[Words], int]
    key: Callable[[Words], int]
    priority: Callable[[Words, int], int]
    is_noisy: Callable[[Words, int], bool]
    is_forced: Callable[[Words], bool]
    noisy_moves: Callable[[Words, Words], int]
    skip: Callable[[Words, Words], bool]
    candidates: Callable[[Words, Words], int]
    bounds: Callable[[Words, int, Words], None]
    random_move: Callable[[Words, int], int]
    perft: Callable[[Words, int, int], int]
    playout: Callable[[Words, Words, int, int, int], int]


class ChanceRules(Struct):
    """The same for a chance kernel. `chance_interface` describes each."""

    words: int
    max_moves: int
    moves: Callable[[Words, Words], int]
    weight: Callable[[Words, int], int]
    play: Callable[[Words, int, Words], None]
    is_over: Callable[[Words], bool]
    payoff: Callable[[Words, int], float]
    evaluate: Callable[[Words, int], float]
    weigh: Callable[[Words, Words, int, Words], int]
    key: Callable[[Words], int]


def ending(payoff: int, plies: int) -> int:
    """Score a finished game: what chess programs call a mate score.

    :param payoff: the payoff for the seat that the score is for.
    :param plies: how many plies away the end is.
    :returns: a score in which a win outranks every evaluation, a larger win a smaller, and then a
        sooner win a later.
    """
    if payoff == 0:
        return 0
    size = MAX_SCORE + abs(payoff) * _PLIES - plies
    return size if payoff > 0 else -size


def repeats(keys: Words, count: int, reversible: int) -> int:
    """Count how often a position has come before.

    :param keys: the keys of a line of positions, oldest first.
    :param count: the index of the position's own key.
    :param reversible: the plies since the last move that can't be undone.
    :returns: the number of earlier times.
    """
    found = 0
    for earlier in range(count - 2, max(count - reversible, 0) - 1, -1):
        found += keys[earlier] == keys[count]
    return found
