"""English checkers: the game's text and drawing. The rules are in `kernel`."""

from dataclasses import replace
from typing import Any

import arena
from arena.kernel import REVERSIBLE, GridGame
from arena_games.checkers import notation
from arena_games.checkers.actions import ACTIONS, action_of
from arena_games.checkers.kernel import FORTY_MOVES
from arena_games.checkers.layout import MINE


class Checkers(GridGame):
    """English checkers: capture is compulsory, and a side that can't move loses."""

    name = "checkers"
    kernel = "arena_games.checkers.kernel"
    grid_kernel = "arena_games.checkers.grid"
    opening_plies = 4
    max_plies = 1_000
    piece_kinds = 2
    actions = len(ACTIONS)

    def start(self) -> bytes:
        return self.read_position(notation.START)

    def observe(self, view: bytes, seat: int) -> Any:
        """White's board is turned round, so that every seat's men move down it."""
        planes = super().observe(view, seat)
        return planes[:, ::-1, ::-1].copy() if seat else planes

    def action_index(self, move: int) -> int:
        return action_of(move)

    def move_text(self, move: int) -> str:
        return notation.write_move(move)

    def read_move(self, state: bytes, text: str) -> int:
        return notation.read_move(self.moves(state), text)

    def position_text(self, state: bytes) -> str:
        return notation.write_fen(self.unpack(state))

    def read_position(self, text: str) -> bytes:
        return self.pack(notation.read_fen(text))

    def board(self, state: bytes) -> list[str]:
        return notation.diagram(self.unpack(state))

    def draw(self, state: bytes) -> str:
        """The board, and beside it the squares' numbers."""
        cells, numbers = [" "] * 64, ["  "] * 64
        board = "".join(self.board(state))
        for number, at in notation.SQUARES.items():
            cells[at], numbers[at] = board[at], f"{number:2}"
        rows = [slice(first, first + 8) for first in range(0, 64, 8)]
        return "\n".join(f"{' '.join(cells[r])}    {''.join(numbers[r])}".rstrip() for r in rows)

    def picture(self, state: bytes) -> arena.Picture:
        black = arena.Shape("disc", 0.14, 0.14, 0.72, 0.72, "#1b1b1b", ink="#f2c94c")
        white = replace(black, fill="#fbf6ea", ink="#8a5a00")
        pieces = {"b": black, "w": white}
        pieces |= {mark.upper(): replace(man, text="♛") for mark, man in pieces.items()}
        board = arena.Picture.grid(self.board(state), pieces, squares=("#ead9b5", "#7d5a3c"))
        numbers = [
            arena.Shape(x=at % 8, y=at // 8, width=0.3, height=0.3, text=str(number), ink="#f5ead2")
            for number, at in notation.SQUARES.items()
        ]
        sides, ending = (("Black", black.fill), ("White", white.fill)), _ending(self, state)
        return replace(board, shapes=(*board.shapes, *numbers), sides=sides, ending=ending)


def _ending(game: Checkers, state: bytes) -> str:
    if not Checkers.is_over(game, state):
        return ""
    words = game.unpack(state)
    if not Checkers.moves(game, state):
        return f"seat {game.to_move(state)} has no {'move' if words[MINE] else 'piece'} left."
    if words[REVERSIBLE] >= FORTY_MOVES:
        return "Forty moves each with no capture, and no move by a man."
    return "The same position for the third time."
