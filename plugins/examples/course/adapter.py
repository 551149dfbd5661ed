"""Plays a submission that has `minimax(board)`, which returns a row and a column."""

from collections.abc import Callable
from typing import Any

import arena

MARKS = {"x": "X", "o": "O", ".": None}


def adapt(submission: Any) -> Callable[[arena.Turn], int]:
    minimax = submission.minimax

    def choose(turn: arena.Turn) -> int:
        row, column = minimax(
            [[MARKS[cell] for cell in row] for row in turn.game.board(turn.state)]
        )
        return int(3 * row + column + 1)

    return choose
