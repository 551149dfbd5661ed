"""A game's drawing of a position, as plain shapes. It holds no markup, so it can run no script."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import chain
from typing import Literal

Kind = Literal["square", "disc", "up", "down"]

_MARGIN = 0.5
_GREY = "#808080"
_CELL = 100  # Browsers round tiny fonts, so an SVG has so many units to a cell.
_PIXELS, _LARGEST_CELL = 420, 64


@dataclass(frozen=True)
class Shape:
    """A figure that fills the box at `x`, `y`, measured in cells from the top left.

    `up` and `down` are triangles. Colours are `#rrggbb`; a shape with no `fill` is only its
    `text`, which is centred in the box in the colour `ink`. The page behind may be light or dark,
    so text with no shape under it reads best in mid grey.

    With `names_seats`, a page puts the player's name in place of each `seat 0` in the text. A shape
    `of_turn`, such as a die, belongs to the turn at hand: a replay keeps it in view while it shows
    the move that was then made.
    """

    kind: Kind = "square"
    x: float = 0
    y: float = 0
    width: float = 1
    height: float = 1
    fill: str | None = None
    text: str = ""
    ink: str = "#111111"
    names_seats: bool = False
    of_turn: bool = False


@dataclass(frozen=True)
class Picture:
    """Shapes, painted in order on a canvas of `width` by `height` cells.

    `sides` has for each seat its side's name and its colour or None, as in `("Black", "#141414")`.
    In a final position, `ending` is a sentence on why the game is over. A page puts the player's
    name in place of each `seat 0` in it, and itself says who won.
    """

    width: float
    height: float
    shapes: tuple[Shape, ...]
    sides: tuple[tuple[str, str | None], ...] = ()
    ending: str = ""

    @classmethod
    def grid(
        cls,
        board: Sequence[Sequence[str]],
        pieces: Mapping[str, Shape],
        *,
        squares: Sequence[str] = ("#e8e2d0",),
        columns: Sequence[str] = (),
        rows: Sequence[str] = (),
        sides: Sequence[tuple[str, str | None]] = (),
        ending: str = "",
    ) -> "Picture":
        """Draw a board of square cells.

        :param board: the cells, as `Game.board` gives them.
        :param pieces: the shape for each kind of cell, placed from that cell's corner.
        :param squares: colours that alternate like a chessboard's.
        :param columns: labels under the board.
        :param rows: labels to its left.
        :param sides: each seat's side, as a name and a colour.
        :param ending: in a final position, why the game is over.
        :returns: the picture.
        """
        left, width, height = _MARGIN if rows else 0, len(board[0]), len(board)
        under = _squares(left, tuple(map(len, board)), tuple(squares))
        kinds = set(chain.from_iterable(board))
        placers = {cell: _placer(piece) for cell in kinds if (piece := pieces.get(cell))}
        placed = [
            placers[cell](left + x, y)
            for y, row in enumerate(board)
            for x, cell in enumerate(row)
            if cell in placers
        ]
        labels = _labels(left, height, tuple(columns), tuple(rows))
        size = left + width, height + (_MARGIN if columns else 0)
        return cls(*size, (*under, *placed, *labels), tuple(sides), ending)

    def _repr_svg_(self) -> str:
        """How a notebook shows it."""
        width, height = self.width * _CELL, self.height * _CELL
        scale = min(_PIXELS / max(width, height), _LARGEST_CELL / _CELL)
        size = {
            "width": width * scale,
            "height": height * scale,
            "viewBox": f"0 0 {width} {height}",
        }
        shapes = "".join(_figure(shape) + _text(shape) for shape in self.shapes)
        return _element("svg", {"xmlns": "http://www.w3.org/2000/svg", **size}, shapes)


def _figure(shape: Shape) -> str:
    x, y, w, h = (_CELL * each for each in (shape.x, shape.y, shape.width, shape.height))
    base, tip = (y + h, y) if shape.kind == "up" else (y, y + h)
    figures = {
        "square": ("rect", {"x": x, "y": y, "width": w, "height": h}),
        "disc": ("ellipse", {"cx": x + w / 2, "cy": y + h / 2, "rx": w / 2, "ry": h / 2}),
    }
    triangle = "polygon", {"points": f"{x},{base} {x + w},{base} {x + w / 2},{tip}"}
    tag, geometry = figures.get(shape.kind) or triangle
    return _element(tag, {**geometry, "fill": shape.fill}) if shape.fill else ""


def _text(shape: Shape) -> str:
    from html import escape

    if not (text := str(shape.text)):
        return ""
    size = _CELL * min(0.6 * shape.height, 1.35 * shape.width / len(text))
    x, y = _CELL * (shape.x + shape.width / 2), _CELL * (shape.y + shape.height / 2)
    centred = {"text-anchor": "middle", "dominant-baseline": "central"}
    style = {"font-size": size, "font-family": "sans-serif", "fill": shape.ink}
    return _element("text", {"x": x, "y": y, **centred, **style}, escape(text))


def _element(tag: str, attributes: Mapping[str, object], inner: str = "") -> str:
    from html import escape

    written = "".join(f' {name}="{escape(str(value))}"' for name, value in attributes.items())
    return f"<{tag}{written}>{inner}</{tag}>"


# A report draws tens of thousands of boards, and they are made of the same few shapes.


@lru_cache(maxsize=16)
def _squares(left: float, widths: tuple[int, ...], colours: tuple[str, ...]) -> tuple[Shape, ...]:
    return tuple(
        Shape(x=left + x, y=y, fill=colours[(x + y) % len(colours)])
        for y, width in enumerate(widths)
        for x in range(width)
    )


@lru_cache(maxsize=16)
def _labels(
    left: float, bottom: int, columns: tuple[str, ...], rows: tuple[str, ...]
) -> tuple[Shape, ...]:
    label = Shape(width=_MARGIN, height=_MARGIN, ink=_GREY)
    below = [replace(label, x=left + x + 0.25, y=bottom, text=t) for x, t in enumerate(columns)]
    return (*below, *(replace(label, y=y + 0.25, text=t) for y, t in enumerate(rows)))


@lru_cache(maxsize=128)
def _placer(piece: Shape) -> Callable[[float, float], Shape]:
    @lru_cache(maxsize=1024)
    def place(right: float, down: float) -> Shape:
        return replace(piece, x=right + piece.x, y=down + piece.y)

    return place
