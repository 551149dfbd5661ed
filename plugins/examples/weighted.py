"""An Othello evaluation whose weights start level, for `arena tune`. See docs/tuning.md."""

import numpy as np
from numpy.typing import NDArray

from arena_agents import AlphaBeta


class Weighted(AlphaBeta):
    """Counts discs by their squares: corners, their neighbours, other edges and the rest."""

    games = ("othello",)

    def __init__(
        self, corner: float = 1, near_corner: float = 1, edge: float = 1, inner: float = 1
    ) -> None:
        self.corner, self.near_corner, self.edge, self.inner = corner, near_corner, edge, inner

    def evaluate_board(self, board: NDArray[np.int64], player: int) -> float:
        total = 0.0
        for row in range(8):
            for column in range(8):
                down, across = min(row, 7 - row), min(column, 7 - column)
                if down == across == 0:
                    weight = self.corner
                elif down <= 1 and across <= 1:
                    weight = self.near_corner
                elif down == 0 or across == 0:
                    weight = self.edge
                else:
                    weight = self.inner
                total += weight * board[row, column]
        return player * total
