"""Futility pruning's margin, for an evaluation whose scale is not the kernel's.

The margin keeps its proportion to how widely the evaluation ranges over a few level positions.
"""

import math
from collections.abc import Callable
from ctypes import c_int64
from random import Random
from statistics import median
from typing import Any

from arena.kernel import KernelGame, Rules
from arena_agents.compiled import scores

_POSITIONS, _PLIES, _MATCHES = 24, 40, 100
_LEVEL_MARGINS = 3

_positions: dict[tuple[str, bytes], list[tuple[bytes, int]]] = {}


def shifted(score: int, margins: int, rules: Rules, margin: float) -> int:
    """An evaluation's score, so many margins higher. `margin` is 0 for the kernel's own scores."""
    if not margin:
        return score + rules.margin * margins
    value = scores.exact_value(scores.widened(score)) + margin * margins
    return scores.narrow(scores.wide(value))


def float_margin(game: KernelGame, evaluate: Callable[[Any, int], float], seat: int) -> float:
    """The kernel's `MARGIN` on the scale of this evaluation."""
    key = game.kernel, game.start()
    if key not in _positions:
        _positions[key] = _level_positions(game)
    own = _spread([float(evaluate(state, seat)) for state, _ in _positions[key]])
    kernels = _spread([score for _, score in _positions[key]])
    # A margin of infinity prunes nothing.
    return game.rules.margin * own / kernels if own and kernels else math.inf


def _level_positions(game: KernelGame) -> list[tuple[bytes, int]]:
    """Positions of seeded random matches, each with the kernel's score for the first seat."""
    rng, rules, found = Random(0), game.rules, list[tuple[bytes, int]]()
    for _ in range(_MATCHES):
        state, level = game.start(), []
        for _ in range(_PLIES):
            if game.is_over(state := game.play(state, rng.choice(game.moves(state)))):
                break
            words: Any = (c_int64 * rules.words).from_buffer_copy(state)
            if abs(score := rules.evaluate(words)) <= _LEVEL_MARGINS * rules.margin:
                level.append((state, -score if game.to_move(state) else score))
        found += level[-1:]
        if len(found) == _POSITIONS:
            break
    return found


def _spread(values: list[float]) -> float:
    """The median distance from the median, which a few huge values don't move."""
    finite = [value for value in values if math.isfinite(value)] or [0.0]
    middle = median(finite)
    distances = [abs(value - middle) for value in finite]
    return median(distances) or sum(distances) / len(distances)
