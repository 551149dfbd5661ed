"""The legal moves of a continuous game."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import Any

Point = tuple[float, ...]

_GRID = 11
_MAX_AXES = 16


@dataclass(frozen=True)
class Box(Sequence[Point]):
    """Every tuple of floats from `low` to `high`, both included.

    Indexing gives an even grid of eleven points an axis, so an agent that picks from a list can
    play too. Any point in the box is legal, on the grid or not.
    """

    low: Point
    high: Point

    def __post_init__(self) -> None:
        if not 1 <= len(self.low) == len(self.high) <= _MAX_AXES:
            raise ValueError(f"a box needs a low and a high bound for 1 to {_MAX_AXES} axes")
        if not all(-math.inf < low <= high < math.inf for low, high in self._axes()):
            raise ValueError("a box needs finite bounds, each low one at most its high one")

    def sample(self, rng: Random) -> Point:
        """Draw a point uniformly.

        :param rng: the generator to draw from.
        :returns: the point.
        """
        return tuple(rng.uniform(low, high) for low, high in self._axes())

    def __contains__(self, point: object) -> bool:
        return (
            isinstance(point, tuple)
            and len(point) == len(self.low)
            and all(low <= x <= high for x, (low, high) in zip(point, self._axes(), strict=True))
        )

    def __len__(self) -> int:
        return math.prod(_GRID for _ in self.low)

    def __getitem__(self, index: Any) -> Any:
        place = range(len(self))[index]
        if isinstance(place, range):
            return [self[each] for each in place]
        point = []
        for low, high in self._axes():
            place, step = divmod(place, _GRID)
            point.append(float(min(high, low + (high - low) * step / (_GRID - 1))))
        return tuple(point)

    def _axes(self) -> list[tuple[float, float]]:
        return list(zip(self.low, self.high, strict=True))


def point_text(point: Any) -> str:
    """A point as `1.5,2.0`, which reads back exactly. A bare number is a point with one axis."""
    axes = point if hasattr(point, "__len__") else (point,)
    return ",".join(repr(float(x)) for x in axes)
