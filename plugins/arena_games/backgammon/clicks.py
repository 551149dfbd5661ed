"""The ways to make a play by clicking the picture: a checker's point, its target, and so on."""

from collections.abc import Iterator, Sequence
from itertools import permutations

from arena import Shape
from arena_games.backgammon.drawing import BOTTOM, HEIGHT, LABEL, STACK, TOP, TRAY
from arena_games.backgammon.layout import BAR, OFF
from arena_games.backgammon.notation import steps
from arena_games.backgammon.position import Position

Hop = tuple[int, int]


def click_routes(position: Position, play: int) -> Iterator[list[Shape]]:
    """The steps in any order that is possible. One checker's two dice may be one hop, too."""
    hops = [(source, target) for source, target, _ in steps(play)]
    forms = [hops]
    if len(hops) == 2 and hops[0][1] == hops[1][0]:
        (start, stop), (_, end) = hops
        by_the_other_die = start - (stop - end)
        rivals = position.checkers[1 - position.mover]
        if not rivals[BAR - stop]:
            forms.append([(start, end)])
            if end != OFF and not rivals[BAR - by_the_other_die]:
                forms.append([(start, by_the_other_die), (by_the_other_die, end)])
    for order in dict.fromkeys(order for form in forms for order in permutations(form)):
        if order and _is_possible(position.checkers[position.mover], order):
            yield [_area(position.mover, place) for hop in order for place in hop]


def _is_possible(checkers: bytes, hops: Sequence[Hop]) -> bool:
    counts = list(checkers)
    for source, target in hops:
        if not counts[source] or (counts[BAR] and source != BAR):
            return False
        counts[source] -= 1
        counts[target] += 1
    return True


def _area(seat: int, place: int) -> Shape:
    if place == OFF:
        return Shape(
            x=TRAY + 0.2, y=LABEL + (0 if seat else HEIGHT - STACK), width=1.2, height=STACK
        )
    point = None if place == BAR else BAR - place if seat else place
    is_top = seat == 0 if point is None else point in TOP
    column = (TOP if is_top else BOTTOM).index(point)
    return Shape(x=0.2 + column, y=LABEL + (0 if is_top else HEIGHT - STACK), height=STACK)
