"""Gomoku as a `BoardGame`: `arena run gomoku pvs mcts --plugins gomoku.py`."""

import numpy as np
from numpy.typing import NDArray

import arena

Board = NDArray[np.int64]
Square = tuple[int, int]

DIRECTIONS = [(0, 1), (1, 0), (1, 1), (1, -1)]


def run_length(board: Board, row: int, column: int, down: int, across: int) -> int:
    """How many more stones of the same colour lie that way, with no gap."""
    stone, count = board[row, column], 0
    row, column = row + down, column + across
    while 0 <= row < len(board) and 0 <= column < len(board) and board[row, column] == stone:
        row, column, count = row + down, column + across, count + 1
    return count


class Gomoku(arena.BoardGame):
    """Place stones in turn; five or more in a line wins."""

    opening_plies = 2

    def __init__(self, size: int = 9):
        if not 5 <= size <= 25:
            raise ValueError("size runs from 5 to 25")
        self.size = size

    def initial_board(self) -> Board:
        return np.zeros((self.size, self.size), int)

    def legal_moves(self, board: Board, player: int) -> list[Square]:
        return [(r, c) for r in range(self.size) for c in range(self.size) if board[r, c] == 0]

    def make_move(self, board: Board, player: int, move: Square) -> bool:
        board[move] = player
        return any(
            run_length(board, *move, down, across) + run_length(board, *move, -down, -across) >= 4
            for down, across in DIRECTIONS
        )

    def evaluate_board(self, board: Board, player: int) -> float:
        """Each run of stones counts, and a longer one far more."""
        return player * sum(
            board[r, c] * run_length(board, r, c, down, across) ** 2
            for r in range(self.size)
            for c in range(self.size)
            if board[r, c]
            for down, across in DIRECTIONS
        )
