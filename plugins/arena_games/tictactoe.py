"""Tic-tac-toe. A state is its own position text: nine of `x`, `o` and `.`, by rows."""

import re
from collections.abc import Sequence
from functools import cache
from typing import Any

import arena
from arena.kernel import piece_planes

ROWS = ((0, 1, 2), (3, 4, 5), (6, 7, 8))
LINES = (*ROWS, *zip(*ROWS, strict=True), (0, 4, 8), (2, 4, 6))
MARKS = "xo"


@cache
def has_line(cells: str, mark: str) -> bool:
    return any(mark == cells[a] == cells[b] == cells[c] for a, b, c in LINES)


@cache
def empty_squares(cells: str) -> tuple[int, ...]:
    return tuple(number for number, cell in enumerate(cells, 1) if cell == ".")


class TicTacToe(arena.Game[str, int]):
    """Three in a row on a board of three by three."""

    name = "tictactoe"
    actions = 9

    def start(self) -> str:
        return "." * 9

    def to_move(self, state: str) -> int:
        return state.count("x") - state.count("o")

    def moves(self, state: str) -> list[int]:
        return list(empty_squares(state))

    def play(self, state: str, move: int) -> str:
        return state[: move - 1] + MARKS[self.to_move(state)] + state[move:]

    def is_over(self, state: str) -> bool:
        return "." not in state or has_line(state, MARKS[1 - self.to_move(state)])

    def payoffs(self, state: str) -> tuple[int, int]:
        lead = has_line(state, "x") - has_line(state, "o")
        return lead, -lead

    def evaluate(self, state: str, seat: int) -> float:
        """The lines that the opponent can no longer complete, less those that the seat can't."""
        lines = [state[a] + state[b] + state[c] for a, b, c in LINES]
        return sum((MARKS[seat] in line) - (MARKS[1 - seat] in line) for line in lines) / 10

    def priority(self, state: str, move: int) -> int:
        return sum(move - 1 in line for line in LINES)

    def position_text(self, state: str) -> str:
        return state

    def read_position(self, text: str) -> str:
        state = text.strip().lower()
        if not re.fullmatch(r"[xo.]{9}", state):
            raise ValueError("write nine of x, o and . by rows, as in x...o....")
        if self.to_move(state) not in (0, 1):
            raise ValueError("x moves first, so it has as many marks as o or one more")
        if has_line(state, MARKS[self.to_move(state)]):
            raise ValueError("play went on after three in a row")
        return state

    def board(self, state: str) -> tuple[str, str, str]:
        return state[:3], state[3:6], state[6:]

    def cells(self, state: str) -> Any:
        import numpy as np

        return np.array([(cell == "x") - (cell == "o") for cell in state], np.int64).reshape(3, 3)

    def mobility(self, board: Any, player: int) -> int:
        return sum(1 for row in board for cell in row if cell == 0)

    def observe(self, view: str, seat: int) -> Any:
        return piece_planes(self.cells(view)[None], 1, [seat], [self.to_move(view)])[0]

    @property
    def _observes_batches(self) -> bool:
        own = getattr(self.observe, "__func__", None), type(self).cells, type(self).to_move
        return own == (TicTacToe.observe, TicTacToe.cells, TicTacToe.to_move)

    def _observe_batch(self, views: Sequence[str], seats: Sequence[int]) -> Any:
        import numpy as np

        marks = np.frombuffer("".join(views).encode(), np.uint8).reshape(-1, 3, 3)
        boards = (marks == ord("x")).astype(np.int64) - (marks == ord("o"))
        return piece_planes(boards, 1, seats, boards.sum(axis=(1, 2)))

    def action_index(self, move: int) -> int:
        return move - 1

    def picture(self, state: str) -> arena.Picture:
        marks = {
            "x": arena.Shape(text="X", ink="#b3261e"),
            "o": arena.Shape(text="O", ink="#1a4f9c"),
        }
        board = arena.Picture.grid(self.board(state), marks, squares=("#f4efe1", "#e4dcc6"))
        numbers = [
            arena.Shape("square", cell % 3, cell // 3, 0.2, 0.2, None, str(cell + 1), "#6b6450")
            for cell in range(9)
        ]
        ending = "The board is full." if "." not in state else ""
        if any(has_line(state, mark) for mark in MARKS):
            ending = "Three in a row."
        sides = tuple((mark.text, mark.ink) for mark in marks.values())
        return arena.Picture(board.width, board.height, (*board.shapes, *numbers), sides, ending)
