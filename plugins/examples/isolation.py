"""Isolation as a `BoardGame`: `arena run isolation pvs mcts --plugins isolation.py`."""

import numpy as np
from numpy.typing import NDArray

import arena

Board = NDArray[np.int64]
Square = tuple[int, int]

USED = 2
DIRECTIONS = [(-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1)]


class Isolation(arena.BoardGame):
    """Move a queen, and use up each square that it leaves; whoever can't move loses."""

    opening_plies = 2
    symbols = {USED: "#"}  # noqa: RUF012

    def __init__(self, size: int = 7):
        if not 2 <= size <= 25:
            raise ValueError("size runs from 2 to 25")
        self.size = size

    def initial_board(self) -> Board:
        board = np.zeros((self.size, self.size), int)
        board[0, self.size // 2], board[-1, self.size // 2] = 1, -1
        return board

    def queen(self, board: Board, player: int) -> Square:
        return next(
            (r, c) for r in range(self.size) for c in range(self.size) if board[r, c] == player
        )

    def legal_moves(self, board: Board, player: int) -> list[Square]:
        row, column = self.queen(board, player)
        moves = []
        for down, across in DIRECTIONS:
            r, c = row + down, column + across
            while 0 <= r < self.size and 0 <= c < self.size and board[r, c] == 0:
                moves.append((r, c))
                r, c = r + down, c + across
        return moves

    def make_move(self, board: Board, player: int, move: Square) -> None:
        board[self.queen(board, player)] = USED
        board[move] = player

    def final_payoff(self, board: Board, player: int) -> float:
        return -1

    def evaluate_board(self, board: Board, player: int) -> float:
        return self.mobility(board, player) - self.mobility(board, -player)
