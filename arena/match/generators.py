"""The global generators of `random` and NumPy, which agents may use in place of `turn.rng`."""

import random
import sys
from typing import Any

States = tuple[Any, Any]


def seed_generators(seed: int) -> None:
    random.seed(seed)
    if numpy := sys.modules.get("numpy"):
        numpy.random.seed(seed % 2**32)


def swap_generators(states: States | None) -> States:
    """Put these states in place, if any are given, and return those that were there."""
    numpy_random = sys.modules.get("numpy.random")
    before = random.getstate(), numpy_random and numpy_random.get_state()
    if states:
        random.setstate(states[0])
        if numpy_random and states[1]:
            kind, words, *rest = states[1]
            numpy_random.set_state((kind, words.tolist(), *rest))  # An array is four times slower.
    return before
