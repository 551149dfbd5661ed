"""One seat's half of a game of battleship, and its chart as text and as shapes."""

from typing import NamedTuple

import arena
from arena import Shape
from arena_games.battleship.fleet import HIT, MISS, NAMES, ROWS, SIZE, SUNK, Ship

SEA, FOAM, GREY = "#2f6690", "#eaf4fb", "#808080"
HULL, WRECK, FIRE = "#aab4be", "#59626b", "#d7263d"
MARGIN = 1


class Side(NamedTuple):
    """One seat's ships, and the shots fired at them."""

    ships: tuple[Ship, ...] = ()
    """Largest first. In a view, each of the opponent's ships is empty."""
    shots: tuple[int, ...] = ()
    """The cells that the opponent has fired at, oldest first."""
    results: str = ""
    """A letter for each shot: a miss, a hit, or the ship that it sank."""


Sides = tuple[Side, Side]


def chart(side: Side) -> list[list[str]]:
    cells = dict.fromkeys((cell for ship in side.ships for cell in ship), "#")
    cells.update(zip(side.shots, side.results, strict=True))
    return [[cells.get(y * SIZE + x, ".") for x in range(SIZE)] for y in range(SIZE)]


def draw(sides: Sides) -> str:
    numbers = "  " + " ".join(str(column + 1) for column in range(SIZE))
    panels = []
    for seat, side in enumerate(sides):
        rows = [f"{name} {' '.join(row)}" for name, row in zip(ROWS, chart(side), strict=True)]
        panels.append([f"seat {seat}'s fleet", numbers, *rows])
    lines = [f"{left:30}{right}" for left, right in zip(*panels, strict=True)]
    for seat, side in enumerate(sides):
        if lost := [NAMES[SUNK.index(result)] for result in side.results if result in SUNK]:
            lines.append(f"seat {seat} has lost: {', '.join(lost)}")
    return "\n".join(lines)


def picture(sides: Sides) -> arena.Picture:
    panel = MARGIN + SIZE
    shapes = [
        shape for seat, side in enumerate(sides) for shape in _panel(side, seat, seat * panel)
    ]
    lost = [seat for seat, side in enumerate(sides) if set(SUNK) <= set(side.results)]
    ending = f"The whole fleet of seat {lost[0]} is sunk." if lost else ""
    return arena.Picture(2 * panel, 2 * MARGIN + SIZE, tuple(shapes), ending=ending)


def area(seat: int, cell: int) -> Shape:
    """Where the picture has a cell of a seat's sea."""
    row, column = divmod(cell, SIZE)
    return Shape(x=seat * (MARGIN + SIZE) + MARGIN + column, y=MARGIN + row)


def _panel(side: Side, seat: int, left: int) -> list[Shape]:
    def box(first: int, last: int, inset: float) -> tuple[float, float, float, float]:
        (top, start), (bottom, end) = divmod(first, SIZE), divmod(last, SIZE)
        size = (end - start + 1 - 2 * inset, bottom - top + 1 - 2 * inset)
        return (left + MARGIN + start + inset, MARGIN + top + inset, *size)

    title = f"seat {seat}'s fleet"
    corner = left + MARGIN, MARGIN + SIZE
    shapes = [Shape("square", *corner, SIZE, 1, None, title, GREY, names_seats=True)]
    for place, name in enumerate(ROWS):
        shapes.append(Shape("square", left + 0.2, MARGIN + place + 0.1, 0.8, 0.8, None, name, GREY))
        number = str(place + 1)
        shapes.append(
            Shape("square", left + MARGIN + place + 0.1, 0.2, 0.8, 0.8, None, number, GREY)
        )
    shapes += [Shape("square", *box(cell, cell, 0.02), SEA) for cell in range(SIZE * SIZE)]
    for ship, sunk in zip(side.ships, SUNK, strict=False):
        fill = WRECK if sunk in side.results else HULL
        if ship:  # In a view the opponent's are empty.
            shapes.append(Shape("square", *box(ship[0], ship[-1], 0.1), fill))
    for shot, result in zip(side.shots, side.results, strict=True):
        if result == MISS:
            shapes.append(Shape("disc", *box(shot, shot, 0.36), FOAM))
        else:
            mark = "✕" if result == HIT else result
            shapes.append(Shape("disc", *box(shot, shot, 0.16), FIRE, mark, FOAM))
    return shapes
