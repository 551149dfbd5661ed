"""A game's drawing of a position, as plain shapes. It holds no markup, so it can run no script."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal


@dataclass(frozen=True)
class Shape:
    """A figure that fills the box at `x`, `y`, measured in cells from the top left.

    `up` and `down` are triangles. Colours are `#rrggbb`; a shape with no `fill` is only its
    `text`, which is centred in the box in the colour `ink`.
    """

    kind: Literal["square", "disc", "up", "down"] = "square"
    x: float = 0
    y: float = 0
    width: float = 1
    height: float = 1
    fill: str | None = None
    text: str = ""
    ink: str = "#111111"


@dataclass(frozen=True)
class Picture:
    """Shapes, painted in order on a canvas of `width` by `height` cells."""

    width: float
    height: float
    shapes: tuple[Shape, ...]

    @classmethod
    def grid(
        cls,
        board: Sequence[Sequence[str]],
        pieces: Mapping[str, Shape],
        *,
        squares: Sequence[str] = ("#e8e2d0",),
        columns: Sequence[str] = (),
        rows: Sequence[str] = (),
    ) -> "Picture":
        """Draw a board: `pieces` gives a cell's shape, placed from that cell's corner.

        The colours of `squares` alternate like a chessboard's. `columns` and `rows` are labels.
        """
        margin, grey = 0.5, "#808080"
        left, height = margin if rows else 0, len(board)
        cells = [(left + x, x, y, c) for y, row in enumerate(board) for x, c in enumerate(row)]
        shapes = [Shape(x=at, y=y, fill=squares[(x + y) % len(squares)]) for at, x, y, _ in cells]
        for at, _, y, cell in cells:
            if piece := pieces.get(cell):
                shapes.append(replace(piece, x=at + piece.x, y=y + piece.y))
        label = Shape(width=margin, height=margin, ink=grey)
        shapes += [
            replace(label, x=left + x + 0.25, y=height, text=t) for x, t in enumerate(columns)
        ]
        shapes += [replace(label, y=y + 0.25, text=t) for y, t in enumerate(rows)]
        return cls(left + len(board[0]), height + (margin if columns else 0), tuple(shapes))
