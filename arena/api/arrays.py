"""A game as arrays, for a network: its `observe`, `actions` and `action_index`.

`Game` itself has none of the three, since a game may have long used these names for its own ends.
"""

import inspect
from collections.abc import Sequence
from numbers import Integral
from typing import Any, cast

from arena.api.errors import UsageError
from arena.api.game import AnyGame

MAX_ACTIONS = 2**20


class Arrays:
    """Calls a game's `observe`, `actions` and `action_index`, and checks what they give.

    :param game: the game.
    :raises UsageError: if the game does not have all three.
    """

    def __init__(self, game: AnyGame) -> None:
        import numpy as np

        if reason := self.objection(game):
            raise UsageError(f"{game.name} can't be given as arrays: {reason}")
        self._game = cast(Any, game)
        self.actions = int(self._game.actions)
        """The number of actions."""
        first = self._game.observe(game.view(game.start(), 0), 0)
        if np.asarray(first).dtype.kind not in "biuf" or not np.ndim(first):
            raise UsageError(f"{game.name}.observe gave {first!r:.40}", hint="return a float array")
        self.shape: tuple[int, ...] = np.shape(first)
        """The shape of every observation."""

    @staticmethod
    def objection(game: AnyGame) -> str | None:
        """Tell why a game has no arrays.

        :param game: the game.
        :returns: the reason, or None if it has them.
        """
        if not _takes(getattr(game, "observe", None), 2):
            return "it has no observe(view, seat)"
        if not _takes(getattr(game, "action_index", None), 1):
            return "it has no action_index(move)"
        actions = getattr(game, "actions", None)
        if not (isinstance(actions, Integral) and 0 < int(actions) <= MAX_ACTIONS):
            return f"its `actions` is no number from 1 to {MAX_ACTIONS:,}"
        return None

    def observations(self, views: Sequence[Any], seats: Sequence[int]) -> Any:
        """Observe a batch of views.

        :param views: results of the game's `view`.
        :param seats: the seat that has each.
        :returns: a new array of `float32`, with one observation in each row.
        :raises UsageError: if an observation has another shape.
        """
        import numpy as np

        game = self._game
        if getattr(game, "_observes_batches", False):
            return game._observe_batch(views, seats)
        batch = np.empty((len(views), *self.shape), np.float32)
        for row, observation in enumerate(map(game.observe, views, seats)):
            if np.shape(observation) != self.shape:
                raise UsageError(
                    f"{game.name}.observe gave the shapes {self.shape} and {np.shape(observation)}",
                    hint="keep to one",
                )
            batch[row] = observation
        return batch

    def indices(self, moves: Sequence[Any]) -> list[int]:
        """Find the actions of a seat's moves.

        :param moves: the legal moves of one position.
        :returns: the action of each.
        :raises UsageError: if one is out of range, or two are the same.
        """
        indices = list(map(self._game.action_index, moves))
        try:
            is_sound = min(indices, default=0) >= 0 and max(indices, default=0) < self.actions
        except TypeError:
            is_sound = False
        if not is_sound or len(set(indices)) < len(indices):
            raise UsageError(
                f"{self._game.name}.action_index gave {indices!r:.60} for one position's moves",
                hint=f"give each move its own number, from 0 to {self.actions - 1}",
            )
        return indices


def _takes(method: Any, count: int) -> bool:
    try:
        inspect.signature(method).bind(*range(count))
    except (TypeError, ValueError):
        return False
    return True
