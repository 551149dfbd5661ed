"""Positions of a seeded random match, on which new code is tried against Python."""

from random import Random
from typing import Any

from arena.api.game import AnyGame

_PLIES, _SAMPLES = 120, 8

GIVES_UP = (
    "compiled, it keeps giving up; it may print, change a table that it did not make, combine "
    "arrays of unlike shapes, raise a whole number to a negative power, need over 64 bits, or "
    "argsort equal items without kind='stable'"
)
DIFFERS = (
    "compiled, it gives another result; it may overflow a small dtype, round in float32, or "
    "depend on the order of a set"
)


def sample_states(game: AnyGame) -> list[Any]:
    """A few states, evenly spread. Only the last may be over."""
    rng, states = Random(0), [game.start()]
    try:
        while len(states) < _PLIES and not game.is_over(states[-1]):
            states.append(game.play(states[-1], rng.choice(game.moves(states[-1]))))
    except Exception:  # The game's own fault, which a search or the referee will meet in its turn.
        return states[:-1]
    return states[:: -max(1, len(states) // _SAMPLES)][::-1]
