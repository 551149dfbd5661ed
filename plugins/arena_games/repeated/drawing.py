"""The latest rounds as shapes: for each seat its total and a row of moves, the newest last."""

from collections.abc import Sequence

from arena import Picture, Shape

PAPER, EMPTY, PLAIN, INK, FAINT = "#f4efe1", "#e7e0cc", "#4a5560", "#1c2128", "#5c5646"
WIDTH, MARGIN, LINE, GAP = 10, 0.25, 0.8, 0.06
CELL = 1.0
COLOURS = {"C": "#1f6cc0", "D": "#c4480f", "R": "#5d5348", "P": "#1f6cc0", "S": "#c4480f"}
"""For the moves of the dilemma, and of rock-paper-scissors."""


def picture(
    moves: Sequence[Sequence[str]],
    scores: Sequence[float],
    played: int,
    rounds: int,
    columns: int,
) -> Picture:
    """`moves` has each seat's last `columns` moves or fewer, which end with the round `played`."""
    step, band = WIDTH / columns, LINE + CELL + 0.2
    height = 2 * LINE + band * len(moves) + MARGIN
    first = played - len(moves[0]) + 1
    heading = f"after round {played} of {rounds}"
    shapes = [
        Shape(width=WIDTH + 2 * MARGIN, height=height, fill=PAPER),
        Shape("square", MARGIN, 0.1, WIDTH, LINE, None, heading, FAINT),
    ]
    for seat, (own, score) in enumerate(zip(moves, scores, strict=True)):
        top, total = LINE + 0.2 + band * seat, f"seat {seat}: {score:,.7g}"
        shapes.append(Shape("square", MARGIN, top, WIDTH, LINE, None, total, INK, names_seats=True))
        for at in range(columns):
            text = own[at] if at < len(own) else ""
            box = MARGIN + at * step + GAP, top + LINE, step - 2 * GAP, CELL
            fill = COLOURS.get(text, PLAIN) if text else EMPTY
            shapes.append(Shape("square", *box, fill, text, "#ffffff"))
    for at in sorted({0, len(moves[0]) - 1} if played else ()):
        box = MARGIN + at * step, height - LINE - 0.05, step, LINE - 0.15
        shapes.append(Shape("square", *box, None, str(first + at), FAINT))
    return Picture(WIDTH + 2 * MARGIN, height, tuple(shapes))
