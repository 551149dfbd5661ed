"""A drop-in game.

arena check domineering.py
arena solve domineering:rows=4,columns=4 --plugins domineering.py
arena run domineering random alphabeta mcts --plugins domineering.py --nodes 500
"""

from collections.abc import Iterator
from itertools import product
from string import ascii_lowercase
from typing import NamedTuple

import arena

Cell = tuple[int, int]  # A row and a column, from the top left.

MAX_SIDE = len(ascii_lowercase)
MARKS = "|-"


class State(NamedTuple):
    cells: tuple[str, ...]  # By rows: "." or the mark of the seat whose domino lies there.
    seat: int


def other_half(cell: Cell, seat: int) -> Cell:
    row, column = cell
    return (row, column + 1) if seat else (row + 1, column)


class Domineering(arena.Game[State, Cell]):
    """One seat lays dominoes upright and the other flat; whoever has no room loses."""

    opening_plies = 2
    default_nodes = 1_000

    def __init__(self, rows: int = 6, columns: int = 6) -> None:
        if not (2 <= rows <= MAX_SIDE and 2 <= columns <= MAX_SIDE):
            raise ValueError(f"rows and columns run from 2 to {MAX_SIDE}")
        self.rows, self.columns = rows, columns

    def start(self) -> State:
        return State(("." * self.columns,) * self.rows, seat=0)

    def to_move(self, state: State) -> int:
        return state.seat

    def moves(self, state: State) -> list[Cell]:
        return list(self.places(state, state.seat))

    def places(self, state: State, seat: int) -> Iterator[Cell]:
        """Where a seat has room for a domino, each named by its top or left half."""
        down, across = other_half((0, 0), seat)
        for row, column in product(range(self.rows - down), range(self.columns - across)):
            if state.cells[row][column] == state.cells[row + down][column + across] == ".":
                yield row, column

    def play(self, state: State, move: Cell) -> State:
        cells = list(state.cells)
        for row, column in (move, other_half(move, state.seat)):
            cells[row] = cells[row][:column] + MARKS[state.seat] + cells[row][column + 1 :]
        return State(tuple(cells), 1 - state.seat)

    def is_over(self, state: State) -> bool:
        return not any(self.places(state, state.seat))

    def payoffs(self, state: State) -> tuple[int, int]:
        return (1, -1) if state.seat else (-1, 1)

    def evaluate(self, state: State, seat: int) -> float:
        """The lead in legal moves. No seat has a move for every cell, so this stays inside ±1."""
        mine, theirs = (len(list(self.places(state, each))) for each in (seat, 1 - seat))
        return (mine - theirs) / (self.rows * self.columns)

    def move_text(self, move: Cell) -> str:
        row, column = move
        return f"{ascii_lowercase[column]}{row + 1}"

    def board(self, state: State) -> tuple[str, ...]:
        return state.cells
