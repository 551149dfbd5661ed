"""A board as the planes that a network reads."""

from collections.abc import Sequence
from functools import cache
from typing import Any


def piece_planes(boards: Any, kinds: int, seats: Sequence[int], movers: Sequence[int]) -> Any:
    """Show each of some boards as one seat sees it.

    :param boards: an array of boards, each as `Game.cells` gives it.
    :param kinds: how many kinds of piece there are.
    :param seats: the seat that sees each board, 0 or 1.
    :param movers: the seat that is to move on each.
    :returns: `float32` planes for each board: the seat's own pieces of each kind, the other's, a
        plane of ones if the seat is to move, and one if it is the second seat.
    """
    import numpy as np

    sides = np.array(seats)
    planes = np.empty((len(sides), 2 * kinds + 2, *boards.shape[1:]), np.float32)
    planes[:, :-2] = boards[:, None] == _marks(kinds)[sides]
    planes[:, -2] = (sides == movers)[:, None, None]
    planes[:, -1] = sides[:, None, None]
    return planes


@cache
def _marks(kinds: int) -> Any:
    """For each seat, the value of the cells that each plane shows."""
    import numpy as np

    first = np.array([*range(1, kinds + 1), *range(-1, -kinds - 1, -1)])
    return np.array([first, -first])[:, :, None, None]
