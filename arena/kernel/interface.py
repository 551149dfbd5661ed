"""What a kernel defines. It needs `WORDS`, `moves`, `play` and `outcome`; the rest default to this.

A move is one word. Scores and payoffs are integers, for the seat to move. No function changes the
state that it is given. This module is compiled with the kernel's names in place of its own.
"""

from arena.kernel.primitives import FAILED, Words, call_python, mix, scratch, shift_right
from arena.kernel.rules import FIRST_WORD, ONGOING, REVERSIBLE, SEAT, Rules, repeats

# The rules

WORDS = 0
"""The size of a state, the two common words included."""
MAX_MOVES = 256
"""No position has more moves."""
REPETITIONS = 0
"""If not 0, a position that comes this often is a draw. `play` then keeps `REVERSIBLE`."""


def moves(state: Words, out: Words) -> int:
    """Write the legal moves in a stable order, and return their number. A forced pass is a move.

    Return 0 if the game is won, or nobody can move. Draws by a count or by material need only
    show in `outcome`; `perft` then plays on through them, as published counts do.
    """
    raise NotImplementedError


def play(state: Words, move: int, child: Words) -> None:
    """Write every word of the next state, `SEAT` and `REVERSIBLE` too. A seat may move twice."""
    raise NotImplementedError


def outcome(state: Words) -> int:
    """`ONGOING`, or the payoff. Called at every node; repetition is not its concern."""
    raise NotImplementedError


def setup(state: Words) -> None:
    """Fill in the words that follow from the others, in a state that `KernelGame.pack` makes."""


# Search to a depth

SCALE = 100
"""The evaluation that is worth half a win."""


def evaluate(state: Words) -> int:
    """How good an unfinished position looks."""
    return 0


def key(state: Words) -> int:
    """A hash of the position and the mover, with all 64 bits well mixed."""
    total = state[SEAT]
    for word in range(FIRST_WORD, WORDS):
        total = mix(total + 0x9E3779B97F4A7C15) ^ state[word]
    return mix(total)


def priority(state: Words, move: int) -> int:
    """An ordering hint within a million of 0, highest first. A noisy move below 0 loses material.

    `pvs` adds up to 256 for a quiet move's history, and takes it off for a bad one.
    """
    return 0


def is_noisy(state: Words, move: int) -> bool:
    """Whether a move swings the evaluation, as a capture does."""
    return False


def is_forced(state: Words) -> bool:
    """Whether the mover is in check, or under a like duty such as a compulsory capture.

    Quiescence then tries every move and may not stand pat, and `pvs` looks a ply further.
    """
    return False


def noisy_moves(state: Words, out: Words) -> int:
    """A quicker way to the noisy ones of `moves`, in a position that is not forced."""
    count = 0
    for index in range(moves(state, out)):
        if is_noisy(state, out[index]):
            out[count] = out[index]
            count += 1
    return count


# Forward pruning: null move, late-move reductions, futility. `pvs` uses those that are defined.

REDUCE = False
"""Late-move reductions: whether quiet moves late in the order may be searched less deeply."""
MARGIN = 0
"""The futility margin: the most that a quiet ply is likely to gain, about a pawn. 0 is none."""


def skip(state: Words, child: Words) -> bool:
    """The null move: write the next state, with `REVERSIBLE` 0. Refuse if zugzwang is likely.

    It is used only if `MARGIN` is set.
    """
    return False


# Exact search

FINITE = False
"""Whether every line ends soon enough that the solver should go straight to the end."""


def candidates(state: Words, out: Words) -> int:
    """The moves for the solver, likeliest first. A best one, distance counted, is among them."""
    count = moves(state, out)
    ranks = scratch(MAX_MOVES)
    for index in range(count):
        move, rank, place = out[index], priority(state, out[index]), index
        while place and ranks[place - 1] < rank:
            out[place], ranks[place] = out[place - 1], ranks[place - 1]
            place -= 1
        out[place], ranks[place] = move, rank
    return count


def bounds(state: Words, goal: int, out: Words) -> None:
    """Narrow what is known of an unfinished position's exact score, from `out[0]` to `out[1]`.

    Scores are `ending(payoff, plies from here)`. The solver asks whether this one reaches `goal`,
    so a bound that can't settle that is not worth working out.
    """


# Monte Carlo search


def random_move(state: Words, random: int) -> int:
    """A quicker way to a uniform choice of `moves`, from the top half of a random word."""
    legal = scratch(MAX_MOVES)
    return legal[shift_right(random, 32) * moves(state, legal) >> 32]


# Built on the above

_UNPOLLED_DEPTH = 3
_FILTER_WORDS = 64


def describe(rules: Rules) -> None:
    rules.words, rules.max_moves, rules.repetitions = WORDS, MAX_MOVES, REPETITIONS
    rules.margin, rules.scale, rules.reduce, rules.finite = MARGIN, SCALE, REDUCE, FINITE


def perft(state: Words, depth: int, poll: int) -> int:
    """The number of lines of exactly `depth` plies, from 1; or less than 0 if `poll` raised."""
    legal, child = scratch(MAX_MOVES), scratch(WORDS)
    count = moves(state, legal)
    if depth == 1:
        return count
    if depth > _UNPOLLED_DEPTH and call_python(poll, 0, 0) == FAILED:
        return FAILED
    total = 0
    for index in range(count):
        play(state, legal[index], child)
        lines = perft(child, depth - 1, poll)
        if lines < 0:
            return FAILED
        total += lines
    return total


def playout(start: Words, keys: Words, known: int, plies: int, seed: int) -> int:
    """Seat 0's payoff after random moves, or 0 after `plies` of them.

    `keys` holds the `known` positions before this one, and has room for those to come.
    """
    state, child, seen = scratch(WORDS), scratch(WORDS), scratch(_FILTER_WORDS)
    copy(start, state)
    if REPETITIONS:
        for word in range(_FILTER_WORDS):
            seen[word] = 0
        for earlier in range(max(known - state[REVERSIBLE], 0), known):
            mark(seen, keys[earlier])
    for ply in range(known, known + plies):
        payoff = outcome(state)
        if payoff != ONGOING:
            return -payoff if state[SEAT] else payoff
        if REPETITIONS:
            keys[ply] = key(state)
            earlier = repeats(keys, ply, state[REVERSIBLE]) if mark(seen, keys[ply]) else 0
            if earlier + 1 >= REPETITIONS:
                return 0
        seed = seed * 6364136223846793005 + 1442695040888963407  # Knuth's MMIX generator
        play(state, random_move(state, seed), child)
        copy(child, state)  # Swapping the two pointers would keep the words out of registers.
    return 0


def mark(seen: Words, position: int) -> bool:
    """Set a key's bit in a filter, and return whether it was set. If not, the key is new."""
    word, bit = position >> 6 & _FILTER_WORDS - 1, 1 << (position & 63)
    was_set = seen[word] & bit != 0
    seen[word] |= bit
    return was_set


def copy(state: Words, to: Words) -> None:
    for word in range(WORDS):
        to[word] = state[word]
