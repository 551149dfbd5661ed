"""Connect Four: the game's options, text and drawing. The rules are in `kernel`."""

from functools import cache
from typing import Any

import arena
from arena.kernel import SEAT, GridGame
from arena_games.connect4.kernel import COLUMNS, FILLED, HEIGHT, MAX_MOVES, MINE, WORDS

MARKS = "xo"
COLUMN_NAMES = "123456789abc"


class ConnectFour(GridGame):
    """Drop stones into columns; four in a line wins."""

    name = "connect4"
    kernel = "arena_games.connect4.kernel"
    grid_kernel = "arena_games.connect4.grid"
    opening_plies = 4

    def __init__(self, rows: int = 6, columns: int = 7) -> None:
        if min(rows, columns) < 2 or max(rows, columns) > MAX_MOVES or (rows + 1) * columns > 64:
            raise ValueError(
                f"rows and columns run from 2 to {MAX_MOVES}, with (rows + 1) * columns at most "
                "64, as in 7 rows by 8 columns or 6 by 9"
            )
        self.rows, self.columns = self.grid_shape = rows, columns
        if not hasattr(self, "actions"):  # A subclass may have a method of this name.
            self.actions = columns

    def start(self) -> bytes:
        words = [0] * WORDS
        words[HEIGHT], words[COLUMNS] = self.rows + 1, self.columns
        return self.pack(words)

    def action_index(self, move: int) -> int:
        return move

    def move_text(self, move: int) -> str:
        return COLUMN_NAMES[move]

    def read_position(self, text: str) -> bytes:
        state = self.start()
        for ply, name in enumerate(text.strip().lower(), 1):
            column = COLUMN_NAMES.find(name, 0, self.columns)
            if column < 0:
                last = self.move_text(self.columns - 1)
                raise ValueError(f"{name!r} is no column; write those played, 1 to {last}: 1221")
            if self.is_over(state):
                raise ValueError(f"the game ended before move {ply}")
            if column not in self.moves(state):
                raise ValueError(f"column {name} is full at move {ply}")
            state = self.play(state, column)
        return state

    def position_text(self, state: bytes) -> str | None:
        """Some order of play that leads here: a state does not remember the real one."""
        columns = [
            "".join(cells)[::-1].rstrip(".") for cells in zip(*self.board(state), strict=True)
        ]
        total = sum(map(len, columns))

        @cache
        def rest(now: bytes, heights: tuple[int, ...]) -> str | None:
            if sum(heights) == total:
                return ""
            for move in self.moves(now):
                if columns[move].startswith(MARKS[self.to_move(now)], heights[move]):
                    higher = (*heights[:move], heights[move] + 1, *heights[move + 1 :])
                    if (text := rest(self.play(now, move), higher)) is not None:
                        return self.move_text(move) + text
            return None

        return rest(self.start(), (0,) * self.columns)

    def board(self, state: bytes) -> list[str]:
        words = self.unpack(state)

        def cell(place: int) -> str:
            if not words[FILLED] >> place & 1:
                return "."
            return MARKS[words[SEAT] if words[MINE] >> place & 1 else 1 - words[SEAT]]

        return [
            "".join(cell(column * words[HEIGHT] + row) for column in range(self.columns))
            for row in reversed(range(self.rows))
        ]

    def mobility(self, board: Any, player: int) -> int:
        return sum(1 for cell in board[0] if cell == 0)

    def draw(self, state: bytes) -> str:
        return f"{super().draw(state)}\n{' '.join(COLUMN_NAMES[: self.columns])}"

    def picture(self, state: bytes) -> arena.Picture:
        def disc(fill: str, text: str = "", ink: str = "#111111") -> arena.Shape:
            return arena.Shape("disc", 0.08, 0.08, 0.84, 0.84, fill, text, ink)

        cells = {
            ".": disc("#f4f4f4"),
            "x": disc("#c62828", "x", "#ffffff"),
            "o": disc("#f9d423", "o"),
        }
        ending = ""
        if ConnectFour.is_over(self, state):
            is_won = any(ConnectFour.payoffs(self, state))
            ending = "Four in a line." if is_won else "The board is full."
        return arena.Picture.grid(
            self.board(state),
            cells,
            squares=("#1f4fa3",),
            columns=COLUMN_NAMES[: self.columns],
            sides=(("Red", cells["x"].fill), ("Yellow", cells["o"].fill)),
            ending=ending,
        )
