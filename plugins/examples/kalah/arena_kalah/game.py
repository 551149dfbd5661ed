"""Kalah's options, text and drawing. The rules are in `kernel`."""

import re

import arena
from arena.kernel import KernelGame

from . import kernel as rules

MAX_SEEDS = 24
SEATS = "SN"

_POSITION = re.compile(r"(?P<south>[0-9,]+)/(?P<north>[0-9,]+) +(?P<mover>[SN])")
_WOOD, _HOLLOW, _LABEL = "#8a5a2b", "#f1dfbd", "#808080"


class Kalah(KernelGame):
    """Sow seeds round the board; whoever stores more of them wins."""

    name = "kalah"
    kernel = rules.__name__
    opening_plies = 4

    def __init__(self, houses: int = 6, seeds: int = 4) -> None:
        if not 1 <= houses <= rules.MAX_HOUSES:
            raise ValueError(f"houses runs from 1 to {rules.MAX_HOUSES}")
        if not 1 <= seeds <= MAX_SEEDS:
            raise ValueError(f"seeds runs from 1 to {MAX_SEEDS}")
        self.houses, self.seeds = houses, seeds

    def start(self) -> bytes:
        side = [self.seeds] * self.houses + [0]
        return self._state(side + side, seat=0)

    def _state(self, pits: list[int], seat: int) -> bytes:
        return self.pack([seat, 0, self.houses, *pits])

    def pits(self, state: bytes, seat: int) -> list[int]:
        """The seeds in a seat's houses, from house 1, and last in its store."""
        first = rules.PITS + seat * (self.houses + 1)
        return self.unpack(state)[first : first + self.houses + 1]

    def position_text(self, state: bytes) -> str:
        south, north = (",".join(map(str, self.pits(state, seat))) for seat in (0, 1))
        return f"{south}/{north} {SEATS[self.to_move(state)]}"

    def read_position(self, text: str) -> bytes:
        found = _POSITION.fullmatch(text.strip().upper())
        sides = [found[side].split(",") for side in ("south", "north")] if found else []
        if not found or any(len(side) != self.houses + 1 or "" in side for side in sides):
            raise ValueError(
                f"write South's {self.houses} houses and store, then North's, then the mover, "
                f"as in {self.position_text(self.start())}"
            )
        pits = [int(seeds) for side in sides for seeds in side]
        if sum(pits) > (most := 2 * rules.MAX_HOUSES * MAX_SEEDS):
            raise ValueError(f"a board holds at most {most} seeds")
        return self._state(pits, SEATS.index(found["mover"]))

    def board(self, state: bytes) -> list[list[str]]:
        """North's row above South's, with each store at the end that its seat sows towards."""
        south, north = ([str(seeds) for seeds in self.pits(state, seat)] for seat in (0, 1))
        return [[*reversed(north), "."], [".", *south]]

    def draw(self, state: bytes) -> str:
        north, south = self.board(state)
        numbers = [f"({house})" for house in range(1, self.houses + 1)]
        rows = [
            ["", *reversed(numbers), "N"],
            ["", *north[1:-1]],
            [north[0], *[""] * self.houses, south[-1]],
            ["", *south[1:-1]],
            ["S", *numbers],
        ]
        return "\n".join("".join(f"{cell:^5}" for cell in row).rstrip() for row in rows)

    def picture(self, state: bytes) -> arena.Picture:
        def pit(seeds: str, x: float, y: float, height: float = 1) -> arena.Shape:
            return arena.Shape("disc", x + 0.08, y + 0.08, 0.84, height - 0.16, _HOLLOW, seeds)

        def label(house: int, x: float, y: float) -> arena.Shape:
            return arena.Shape("square", x + 0.25, y, 0.5, 0.5, text=str(house), ink=_LABEL)

        north, south = self.board(state)
        width = self.houses + 2
        shapes = [
            arena.Shape("square", 0, 0.5, width, 2, _WOOD),
            pit(north[0], 0, 0.5, height=2),
            pit(south[-1], width - 1, 0.5, height=2),
        ]
        for x in range(1, self.houses + 1):
            shapes += label(self.houses + 1 - x, x, 0), pit(north[x], x, 0.5)
            shapes += pit(south[x], x, 1.5), label(x, x, 2.5)
        sides = ("lower row", None), ("upper row", None)
        ending = "One row is empty." if self.is_over(state) else ""
        return arena.Picture(width, 3, tuple(shapes), sides, ending)
