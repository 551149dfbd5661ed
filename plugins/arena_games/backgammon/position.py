"""A backgammon position, and its text."""

import re
from typing import NamedTuple

from arena_games.backgammon.layout import BAR, CHECKERS, OFF, PLACES

MARKS = "xo"

Roll = tuple[int, int]

OPENING_ROLLS = tuple((high, low) for high in range(2, 7) for low in range(1, high))
ROLLS = OPENING_ROLLS + tuple((die, die) for die in range(1, 7))
WIN, GAMMON, BACKGAMMON = 1, 2, 3


class Position(NamedTuple):
    checkers: tuple[bytes, bytes]
    """`checkers[seat][place]` is a count: 0 is off, 1 to 24 the seat's points, 25 the bar."""
    mover: int = 0
    dice: Roll | None = None
    """The higher die first, or None before the roll."""
    opening: bool = False
    """Whether the game's first roll is due, which is never a double."""


def place_text(place: int) -> str:
    return {BAR: "bar", OFF: "off"}.get(place, str(place))


def read_place(text: str) -> int:
    return {"bar": BAR, "b": BAR, "off": OFF, "o": OFF}[text] if text.isalpha() else int(text)


def position_text(position: Position) -> str:
    sides = [
        ",".join(
            f"{place_text(place)}:{side[place]}" for place in range(BAR, OFF, -1) if side[place]
        )
        or "-"
        for side in position.checkers
    ]
    words = [*sides, MARKS[position.mover]]
    if position.dice:
        words.append("{}-{}".format(*position.dice))
    if position.opening:
        words.append("opening")
    return " ".join(words)


def read_position(text: str) -> Position:
    stack = r"(?:bar|[0-9]{1,2}):[0-9]{1,2}"
    side = rf"(-|{stack}(?:,{stack})*)"
    pattern = rf"{side} {side} ([xo])(?: ([1-6])-?([1-6])| (opening))?"
    if not (found := re.fullmatch(pattern, " ".join(text.lower().split()))):
        raise ValueError(
            "write x's checkers, o's, the mover and any dice, as in bar:1,13:5,6:2 24:2,8:3 x 3-1"
        )
    checkers = _read_side(found[1]), _read_side(found[2])
    mover = MARKS.index(found[3])
    for point in range(1, BAR):
        if checkers[0][point] and checkers[1][BAR - point]:
            raise ValueError(f"both sides hold x's point {point}, which is o's {BAR - point}")
    if checkers[mover][OFF] == CHECKERS:
        raise ValueError("the mover has no checker left")
    dice = (int(max(found[4], found[5])), int(min(found[4], found[5]))) if found[4] else None
    return Position(checkers, mover, dice, bool(found[6]))


def _read_side(text: str) -> bytes:
    counts = [0] * PLACES
    for place, count in re.findall(r"(\w+):(\d+)", text):
        if not OFF < read_place(place) <= BAR:
            raise ValueError(f"there is no point {place}; they run from 1 to 24, then bar")
        counts[read_place(place)] += int(count)
    if sum(counts) > CHECKERS:
        raise ValueError(f"a side has at most {CHECKERS} checkers")
    counts[OFF] = CHECKERS - sum(counts)
    return bytes(counts)
