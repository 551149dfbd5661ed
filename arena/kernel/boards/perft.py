"""Perft for a `BoardGame`. It is compiled once, and reaches any game through `Rules`."""

from arena.kernel.primitives import FAILED, Words, call_python, offset
from arena.kernel.rules import Rules

UNPOLLED_DEPTH = 2


def perft(rules: Rules, state: Words, depth: int, poll: int) -> int:
    """As a kernel's own. The moves and the children lie after the state."""
    legal = offset(state, rules.words)
    count = rules.moves(state, legal)
    if depth == 1:
        return count
    if depth > UNPOLLED_DEPTH and call_python(poll, 0, 0) == FAILED:
        return FAILED
    total, child = 0, offset(legal, count)
    for index in range(count):
        rules.play(state, legal[index], child)
        lines = perft(rules, child, depth - 1, poll)
        if lines < 0:
            return FAILED
        total += lines
    return total
