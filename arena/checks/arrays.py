"""Checks a game's `observe`, `actions` and `action_index`."""

import logging
import pickle
from collections.abc import Sequence
from numbers import Integral
from typing import Any

from arena.api.arrays import Arrays
from arena.api.errors import UsageError
from arena.api.game import CHANCE, AnyGame, legal_moves
from arena.api.subclasses import ARRAY_NAMES, is_bundled
from arena.checks import require
from arena.kernel.boards.game import BoardGame
from arena.match.steps import Step
from arena.process.protocol import pickled

log = logging.getLogger("arena")


def offers_arrays(game: AnyGame, steps: Sequence[Step]) -> bool:
    """Whether the game's author means it to have arrays, and so answers for them.

    These names may be a game's own, with other meanings. And what it only inherits may not suit
    the rules that it has changed, which matters to nobody until a network plays.
    """
    own = [name for name in ARRAY_NAMES if name in dir(game) and not _is_inherited(game, name)]
    if reason := Arrays.objection(game):
        if len(own) > 1:
            log.warning(f"{game.name} has no arrays to check: {reason}")
        return False
    is_meant = len(own) > 1 or bool(own and isinstance(game, BoardGame))
    try:
        arrays = Arrays(game)
    except UsageError as error:
        if is_meant and not isinstance(game, BoardGame):
            log.warning(f"{game.name} has no arrays to check: {error}")
        return is_meant and isinstance(game, BoardGame)
    except Exception:
        return is_meant
    if is_meant or is_bundled(type(game)):
        return True
    try:
        for taken in steps:
            _check_step(game, arrays, taken)
    except Exception:
        return False
    return True


def check_arrays(game: AnyGame, steps: Sequence[Step]) -> None:
    """The views are observed again, as copies and in reverse, to show any use of other data."""
    import numpy as np

    arrays = Arrays(game)
    seen = [each for taken in steps for each in _check_step(game, arrays, taken)]
    for view, seat, observation in reversed(seen):
        require(
            np.array_equal(arrays.observations([pickle.loads(view)], [seat])[0], observation),
            "observe gave two arrays for one view; use only the view and the seat",
        )


def _check_step(game: Any, arrays: Arrays, taken: Step) -> list[tuple[bytes, int, Any]]:
    """Returns each seat's pickled view, with the seat and its observation."""
    import numpy as np

    for seat in (mover for mover in taken.movers if mover != CHANCE):
        indices = arrays.indices(legal_moves(game, taken.before, seat))
        is_whole = all(isinstance(index, Integral) for index in indices)
        require(is_whole, f"action_index gave {indices!r:.40}; return whole numbers")
    seen = []
    for state in (taken.before, taken.after):
        for seat in range(game.players):
            view = game.view(state, seat)
            before, (observation,) = pickled(view), arrays.observations([view], [seat])
            require(np.isfinite(observation).all(), "observe gave NaN or infinity; keep it finite")
            require(pickled(view) == before, "observe changed the view; leave it as it is")
            seen.append((before, seat, observation))
    return seen


def _is_inherited(game: AnyGame, name: str) -> bool:
    """An `actions` that a constructor sets is taken to come from where `action_index` does."""
    owners = [each for each in type(game).__mro__ if name in vars(each)]
    if name == "actions" and not owners:
        return _is_inherited(game, "action_index")
    return bool(owners) and is_bundled(owners[0])
