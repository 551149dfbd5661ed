"""2048 (Cirulli, 2014). Play goes on past the 2048 tile, until no tile can move."""

import ctypes
import re
import struct
from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from operator import itemgetter
from typing import Any, NamedTuple

import arena
from arena.kernel import KernelForm, compiled
from arena_games.twenty48.grid import write_cells

SIZE = 4
LARGEST_TILE = 2**17
HIGHEST_SCORE = 3_932_164
"""An upper bound: one tile of each value from 4 to the largest, all merged from 2s."""

ROWS = tuple(slice(row * SIZE, (row + 1) * SIZE) for row in range(SIZE))
COLUMNS = tuple(slice(column, None, SIZE) for column in range(SIZE))
lines_of = itemgetter(*ROWS, *COLUMNS)
SLIDES = {
    "left": (ROWS, False),
    "right": (ROWS, True),
    "up": (COLUMNS, False),
    "down": (COLUMNS, True),
}
"""The lines that each move slides, and whether towards their ends."""
SLIDES_BY_ENDS = [[move for at, move in enumerate(SLIDES) if ends >> at & 1] for ends in range(16)]

CELL_NAMES = [f"{column}{row}" for row in "4321" for column in "abcd"]
DROPS_AT = [(f"2@{name}", f"4@{name}") for name in CELL_NAMES]
DROPS = {drop: (cell, int(drop[0])) for cell, drops in enumerate(DROPS_AT) for drop in drops}
DROP_WEIGHTS = (9, 1)

RANKS = {0: 0} | {2**rank: rank for rank in range(1, 16)}
"""The tiles that the kernel can hold, each with its four bits."""
HEX_DIGITS = {tile: f"{rank:x}" for tile, rank in RANKS.items()}
KERNEL_TOTAL = 60_000
"""With tiles worth more, a search might reach 65,536, and so it runs in Python."""

COLOURS = (
    *("#cdc1b4", "#eee4da", "#ede0c8", "#f2b179", "#f59563", "#f67c5f", "#f65e3b"),
    *("#edcf72", "#edcc61", "#edc850", "#edc53f", "#edc22e", "#a8c97f"),
)

Line = tuple[int, ...]


class Grid(NamedTuple):
    tiles: tuple[int, ...]
    """Sixteen values by rows from the top, 0 for an empty cell."""
    score: int = 0
    drops: int = 0
    """The new tiles that are due before the next move."""


@cache
def slide(line: Line, to_end: bool) -> tuple[Line, int]:
    """The line after a move, and the points scored. A tile merges once in a move."""
    waiting = [tile for tile in (line if to_end else line[::-1]) if tile]
    tiles, points = [], 0
    while waiting:
        tile = waiting.pop()
        if waiting and waiting[-1] == tile:
            tile += waiting.pop()
            points += tile
        tiles.append(tile)
    tiles += [0] * (SIZE - len(tiles))
    return tuple(tiles[::-1] if to_end else tiles), points


@cache
def line_value(line: Line) -> float:
    """A row's or column's heuristic value: empty cells, pairs and monotonicity, less big tiles.

    The terms are those of Robert Xiao's 2048-ai, with weights tuned for a shallow search.
    """
    ranks = [max(tile.bit_length() - 1, 0) for tile in line]
    pairs = sum(a == b for a, b in pairwise(rank for rank in ranks if rank))
    steps = [a**2.5 - b**2.5 for a, b in pairwise(ranks)]
    disorder: float = min(sum(s for s in steps if s > 0), -sum(s for s in steps if s < 0))
    clutter: float = sum(rank**2.25 for rank in ranks)
    return 6_000 + 3 * line.count(0) + 30 * pairs - 4.5 * disorder - 1.1 * clutter


@cache
def open_ends(line: Line) -> int:
    """1 if a slide to the line's start changes it, plus 2 if a slide to its end does."""
    return (slide(line, False)[0] != line) + 2 * (slide(line, True)[0] != line)


def legal_slides(tiles: tuple[int, ...]) -> list[str]:
    a, b, c, d, e, f, g, h = map(open_ends, lines_of(tiles))
    across, down = a | b | c | d, e | f | g | h
    return [*SLIDES_BY_ENDS[across + 4 * down]]


def encode(state: Grid) -> bytes | None:
    """The kernel's words."""
    if sum(state.tiles) > KERNEL_TOTAL:
        return None
    board = int("".join(itemgetter(*state.tiles)(HEX_DIGITS))[::-1], 16)
    return struct.pack("qQqq", arena.CHANCE if state.drops else 0, board, state.score, state.drops)


class Twenty48(arena.Game[Grid, str]):
    """Slide tiles to merge equal ones, alone against chance; the payoff is the score."""

    name = "2048"
    players = 1
    chance = True
    zero_sum = False
    payoff_range = (0.0, float(HIGHEST_SCORE))
    ranked_by_payoff = True
    max_plies = 300_000
    _has_one_shape = True
    default_nodes = 300
    actions = len(SLIDES)

    def start(self) -> Grid:
        return Grid((0,) * SIZE**2, drops=2)

    def to_move(self, state: Grid) -> int:
        return arena.CHANCE if state.drops else 0

    def moves(self, state: Grid) -> list[str]:
        tiles = state.tiles
        if state.drops:
            return [drop for cell, tile in enumerate(tiles) if not tile for drop in DROPS_AT[cell]]
        return legal_slides(tiles)

    def weights(self, state: Grid) -> Sequence[int]:
        return DROP_WEIGHTS * state.tiles.count(0)

    def play(self, state: Grid, move: str) -> Grid:
        tiles, score = list(state.tiles), state.score
        if state.drops:
            cell, tiles[cell] = DROPS[move]
            return Grid(tuple(tiles), score, state.drops - 1)
        lines, to_end = SLIDES[move]
        for where in lines:
            tiles[where], points = slide(state.tiles[where], to_end)
            score += points
        return Grid(tuple(tiles), score, 1)

    def is_over(self, state: Grid) -> bool:
        tiles = state.tiles
        return not (0 in tiles or legal_slides(tiles))

    def payoffs(self, state: Grid) -> tuple[int]:
        return (state.score,)

    def evaluate(self, state: Grid, seat: int) -> float:
        to_come = 0.0  # Since Python 3.12 `sum` rounds differently from the kernel.
        for line in lines_of(state.tiles):
            to_come += line_value(line)
        # However bad the board, playing on must look better than the end of the game.
        return min(state.score + max(to_come, 1), HIGHEST_SCORE - 1)

    def kernel_form(self) -> KernelForm:
        """The same rules, for the compiled searches."""
        return KernelForm(f"{__name__}.kernel", encode)

    def position_text(self, state: Grid) -> str:
        rows = "/".join(",".join(row) for row in self.board(state))
        return f"{rows} {state.score}{' +' * state.drops}"

    def read_position(self, text: str) -> Grid:
        row = r"(?:\.|\d{1,6})(?:,(?:\.|\d{1,6})){3}"
        found = re.fullmatch(
            rf"({row}(?:/{row}){{3}})(?: (\d{{1,7}}))?((?: \+){{0,2}})", text.strip()
        )
        if not found:
            raise ValueError(
                "write four rows and the score, as in 2,.,.,./.,4,.,./.,.,.,./.,.,.,. 0"
            )
        tiles = tuple(int(cell.replace(".", "0")) for cell in re.split("[,/]", found[1]))
        state = Grid(tiles, int(found[2] or 0), found[3].count("+"))
        if any(tile == 1 or tile.bit_count() > 1 or tile > LARGEST_TILE for tile in tiles):
            raise ValueError(f"a tile is a power of two from 2 to {LARGEST_TILE}")
        if state.drops > tiles.count(0) or not (state.drops or any(tiles)):
            raise ValueError("the board needs a tile, and an empty cell for each +")
        if state.score > sum(tile * (tile.bit_length() - 2) for tile in tiles):
            raise ValueError("the score is more than these tiles could have earned")
        return state

    def board(self, state: Grid) -> list[list[str]]:
        return [[str(tile or ".") for tile in state.tiles[row]] for row in ROWS]

    def cells(self, state: Grid) -> Any:
        """The tiles' own values: 2, 4, 8 and so on."""
        import numpy as np

        return np.array(state.tiles, np.int64).reshape(SIZE, SIZE)

    def observe(self, view: Grid, seat: int) -> Any:
        """A plane for the empty cells, and one for each tile from 2 up."""
        import numpy as np

        tiles = np.array([0, *(2**rank for rank in range(1, LARGEST_TILE.bit_length()))])
        return (tiles[:, None] == view.tiles).reshape(-1, SIZE, SIZE).astype(np.float32)

    def action_index(self, move: str) -> int:
        return list(SLIDES).index(move)

    @property
    def _cell_writer(self) -> int | None:
        """The address of the compiled `cells`, unless that is overridden."""
        address = ctypes.cast(compiled(write_cells), ctypes.c_void_p).value  # type: ignore[arg-type]
        return address if type(self).cells is Twenty48.cells else None

    def mobility(self, board: Any, player: int) -> int:
        """The directions in which some tile can slide or merge."""
        count = 0
        for down, across in ((0, 1), (0, -1), (1, 0), (-1, 0)):
            count += any(
                board[r, c] != 0 and board[r + down, c + across] in (0, board[r, c])
                for r in range(max(-down, 0), SIZE - max(down, 0))
                for c in range(max(-across, 0), SIZE - max(across, 0))
            )
        return count

    def draw(self, state: Grid) -> str:
        rows = ["".join(f"{cell:>7}" for cell in row) for row in self.board(state)]
        return "\n".join([*rows, f"score {state.score}"])

    def picture(self, state: Grid) -> arena.Picture:
        gap, side = 0.1, SIZE + 0.1
        shapes = [arena.Shape(width=side, height=side, fill="#bbada0")]
        for cell, tile in enumerate(state.tiles):
            y, x = divmod(cell, SIZE)
            fill = COLOURS[min(max(tile.bit_length() - 1, 0), len(COLOURS) - 1)]
            box = (x + gap, y + gap, 1 - gap, 1 - gap)
            shapes.append(arena.Shape("square", *box, fill, str(tile or ""), "#3b342c"))
        score = f"score {state.score}"
        shapes.append(arena.Shape(y=side, width=side, height=0.5, text=score, ink="#808080"))
        ending = f"No tile can move. The largest is {max(state.tiles)}."
        is_over = Twenty48.is_over(self, state)
        return arena.Picture(side, side + 0.5, tuple(shapes), ending=ending if is_over else "")

    def click_routes(self, view: Grid, move: str) -> list[list[arena.Shape]]:
        """The tiles slide towards the edge that is clicked."""
        lines, to_the_end = SLIDES[move]
        edge, middle = 0.05 + (SIZE - 1) * to_the_end, 1.05
        if lines is ROWS:
            return [[arena.Shape(x=edge, y=middle, height=SIZE - 2)]]
        return [[arena.Shape(x=middle, y=edge, width=SIZE - 2)]]
