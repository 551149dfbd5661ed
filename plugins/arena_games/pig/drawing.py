"""The race as shapes: a bar for each seat, which runs to the goal."""

from collections.abc import Sequence

from arena import Picture, Shape

PAPER, TRACK, BANKED, AT_STAKE, INK = "#f4efe1", "#ddd4bb", "#1f5ca8", "#e69f00", "#1c2128"
WIDTH, MARGIN, LINE, BAR = 10, 0.4, 0.8, 0.6


def picture(scores: Sequence[int], mover: int | None, stake: int, goal: int) -> Picture:
    band = LINE + BAR + 0.2
    width, height = WIDTH + 2 * MARGIN, LINE + band * len(scores) + MARGIN
    shapes = [Shape(width=width, height=height, fill=PAPER)]
    shapes.append(Shape("square", MARGIN, 0.1, WIDTH, LINE, None, f"first to {goal}", "#5c5646"))
    for seat, score in enumerate(scores):
        top, risked = LINE + 0.1 + band * seat, stake if seat == mover else 0
        text = f"seat {seat}: {score}" + (f" + {stake} at stake" if seat == mover else "")
        shapes.append(Shape("square", MARGIN, top, WIDTH, LINE, None, text, INK, names_seats=True))
        for points, fill in (goal, TRACK), (score + risked, AT_STAKE), (score, BANKED):
            length = WIDTH * min(points / goal, 1)
            shapes.append(Shape("square", MARGIN, top + LINE, length, BAR, fill))
    winners = [seat for seat, score in enumerate(scores) if score >= goal]
    ending = f"seat {winners[0]} reached {goal}." if winners else ""
    return Picture(width, height, tuple(shapes), ending=ending)
