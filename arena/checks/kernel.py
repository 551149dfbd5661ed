"""Checks compiled rules: a kernel stays within its buffers, and a `BoardGame` equals its Python."""

from collections.abc import Sequence
from ctypes import c_int64
from itertools import product
from random import Random
from typing import Any

from arena.api.game import AnyGame
from arena.checks import require
from arena.kernel import BoardEvaluation, ChanceKernelGame, KernelGame
from arena.kernel.boards.game import BoardGame
from arena.match.steps import Step

_SPARE = 4_096  # Words after a buffer, to catch what spills from it.
_FILLS = 0x5A5A5A5A5A5A5A5A, 0x2525252525252525


def check_buffers(game: AnyGame, playout: Sequence[Step], _: Random) -> None:
    """A search reuses its buffers, so what they held must neither show through nor be overrun."""
    assert isinstance(game, KernelGame | ChanceKernelGame)
    rules = game.rules
    for taken in playout:
        state: Any = (c_int64 * rules.words).from_buffer_copy(taken.before)
        out = _filled(rules.max_moves, _FILLS[0])
        count = rules.moves(state, out)
        require(count <= rules.max_moves, f"moves gave {count} moves; raise MAX_MOVES")
        one, other = (_filled(rules.words, fill) for fill in _FILLS)
        for child in (one, other):
            rules.play(state, taken.moves[0], child)
        require(set(one[rules.words :]) == {_FILLS[0]}, "play wrote past WORDS; raise WORDS")
        for word in range(rules.words):
            problem = f"play left word {word} of the child as it found it; write every word"
            require(one[word] == other[word], problem)


def check_compiled(game: AnyGame, playout: Sequence[Step]) -> None:
    assert isinstance(game, BoardGame)
    states = [*(taken.before for taken in playout), playout[-1].after]
    for state in states:
        is_same = game._rules.agrees(state)
        require(is_same, f"the compiled rules differ from Python's at {game.position_text(state)}")
    if game._evaluates_board:
        forms = [BoardEvaluation(game, game, compiled=each) for each in (True, False)]
        for state, seat in product(states[:-1], (0, 1)):
            compiled, plain = (form(state, seat) for form in forms)
            where = game.position_text(state)
            require(
                compiled == plain, f"evaluate_board gives {plain} at {where}; compiled, {compiled}"
            )


def _filled(size: int, fill: int) -> Any:
    return (c_int64 * (size + _SPARE)).from_buffer_copy(bytes(c_int64(fill)) * (size + _SPARE))
