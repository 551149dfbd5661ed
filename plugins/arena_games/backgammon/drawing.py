"""The board from x's side, with its home at the bottom right: as text and as shapes."""

import arena
from arena import Shape
from arena_games.backgammon.layout import BAR, OFF
from arena_games.backgammon.position import MARKS, Position

TOP = (*range(13, 19), None, *range(19, 25))
BOTTOM = (*range(12, 6, -1), None, *range(6, 0, -1))
"""x's points from left to right, with None for the bar."""
STACK = 5
"""The most checkers drawn on a point. The last of a taller stack shows the count."""

FRAME, FELT, POINTS, GREY = "#5b3a1e", "#e9d8b4", ("#b5482f", "#7d8f69"), "#808080"
LIGHT, DARK = "#fbf8f0", "#23211f"
CHECKER_COLOURS = ((LIGHT, DARK), (DARK, LIGHT))
LABEL, HEIGHT, TRAY = 0.7, 11.4, len(TOP) + 0.2


def stack(position: Position, point: int | None, top: bool) -> tuple[int, int]:
    """The seat that holds one of x's points or an end of the bar, and its number of checkers."""
    x, o = position.checkers
    if point is None:
        return (0, x[BAR]) if top else (1, o[BAR])
    return (0, x[point]) if x[point] else (1, o[BAR - point])


def board(position: Position) -> list[list[str]]:
    def half(points: tuple[int | None, ...], top: bool) -> list[list[str]]:
        columns = []
        for point in points:
            seat, count = stack(position, point, top)
            cells = [MARKS[seat] if level < count else "." for level in range(STACK)]
            columns.append([*cells[:-1], str(count)] if count > STACK else cells)
        return [list(row) for row in zip(*columns, strict=True)]

    return half(TOP, top=True) + half(BOTTOM, top=False)[::-1]


def draw(position: Position) -> str:
    """The points are numbered for the mover, as its plays are."""

    def line(cells: list[str]) -> str:
        left, bar, right = cells[:6], cells[6].replace(".", ""), cells[7:]
        return "{} |{:^3}|{}".format(
            "".join(f"{c:>3}" for c in left), bar, "".join(f"{c:>3}" for c in right)
        )

    rows = [line(row) for row in board(position)]
    lines = [line(_labels(position, TOP)), *rows[:STACK], line([""] * len(TOP)).rstrip()]
    lines += [*rows[STACK:], line(_labels(position, BOTTOM))]
    for seat, side in enumerate(position.checkers):
        pips = sum(place * count for place, count in enumerate(side))
        lines.append(f"{MARKS[seat]}: {pips} pips, {side[OFF]} off")
        if seat == position.mover and position.dice:
            lines[-1] += ", to play {}-{}".format(*position.dice)
    return "\n".join(lines)


def _labels(position: Position, points: tuple[int | None, ...]) -> list[str]:
    return [str(BAR - point if position.mover else point) if point else "" for point in points]


def picture(position: Position, ending: str) -> arena.Picture:
    """The dice and the points' numbers are the mover's, and stay in view with its play."""
    shapes = [Shape("square", 0, LABEL - 0.2, TRAY + 1.6, HEIGHT + 0.4, FRAME)]
    shapes += [Shape("square", 0.2 + left, LABEL, 6, HEIGHT, FELT) for left in (0, 7)]
    shapes.append(Shape("square", TRAY + 0.2, LABEL, 1.2, HEIGHT, POINTS[1]))
    for points, top in ((TOP, True), (BOTTOM, False)):
        for column, label in enumerate(_labels(position, points)):
            x, y = 0.2 + column, 0 if top else LABEL + HEIGHT + 0.2
            shapes.append(Shape("square", x, y, 1, LABEL - 0.2, None, label, GREY, of_turn=True))
            shapes += _point(position, points[column], x, top)
    for seat, side in enumerate(position.checkers):
        for level in range(side[OFF]):
            y = LABEL + (0.1 + 0.34 * level if seat else HEIGHT - 0.38 - 0.34 * level)
            shapes.append(Shape("square", TRAY + 0.3, y, 1, 0.28, CHECKER_COLOURS[seat][0]))
    fill, ink = CHECKER_COLOURS[position.mover]
    for index, die in enumerate(position.dice or ()):
        x = (2.15 if position.mover else 9.15) + 1.2 * index
        box = x, LABEL + HEIGHT / 2 - 0.45, 0.9, 0.9
        shapes.append(Shape("square", *box, fill, str(die), ink, of_turn=True))
    sides = ("White", LIGHT), ("Black", DARK)
    return arena.Picture(TRAY + 1.6, HEIGHT + 2 * LABEL, tuple(shapes), sides, ending)


def _point(position: Position, point: int | None, x: float, top: bool) -> list[Shape]:
    shapes = []
    if point:
        y = LABEL if top else LABEL + HEIGHT - STACK
        shapes.append(Shape("down" if top else "up", x, y, 1, STACK, POINTS[point % 2]))
    seat, count = stack(position, point, top)
    fill, ink = CHECKER_COLOURS[seat]
    for level in range(min(count, STACK)):
        y = LABEL + (level if top else HEIGHT - 1 - level)
        text = str(count) if count > STACK and level == STACK - 1 else ""
        shapes.append(Shape("disc", x + 0.02, y + 0.02, 0.96, 0.96, GREY))
        shapes.append(Shape("disc", x + 0.07, y + 0.07, 0.86, 0.86, fill, text, ink))
    return shapes
