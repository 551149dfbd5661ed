"""A game's drawings, checked and packed for the page.

A drawing is a list of parts: a canvas and its shapes, or else lines of text. Each distinct part is
stored once, and a drawing is stored as what it keeps of the one before.
"""

import logging
import re
from collections.abc import Iterable, Sequence
from itertools import pairwise, repeat
from typing import Any, NamedTuple, get_args

from arena.api.errors import ArenaError, summarise
from arena.api.game import CHANCE, AnyGame
from arena.api.picture import Kind, Picture, Shape
from arena.match.steps import Step
from arena.report.redaction import redact

MAX_PARTS = 10_000
MAX_CELLS = 10_000
MAX_TEXT = 500

Canvas = tuple[float, float]
Part = Canvas | Shape | str
Change = list[int | list[int]]
"""Each item is a part's number, or `[start, stop]` for a slice of the drawing before."""

_COLOUR = re.compile(r"#[0-9a-fA-F]{6}")

log = logging.getLogger("arena")


class Legend(NamedTuple):
    """What a picture says in words."""

    sides: Sequence[tuple[str, str | None]] = ()
    ending: str = ""


class Drawings:
    """Draws a game's states: as pictures until one is unfit, and from then on as text."""

    def __init__(self, game: AnyGame) -> None:
        self.parts: list[Any] = []
        self.legend = Legend()
        """The legend of the state that was drawn last."""
        self._game = game
        self._numbers: dict[Part, int] = {}
        self._by_identity: dict[int, int] = {}
        """Each part's number by its `id`, since a shape is slow to hash and most are reused."""
        self._of_turn: set[int] = set()
        self._pictures_fail = False

    def changes(self, states: Iterable[Any]) -> list[Change]:
        return _changes([self._draw(state) for state in states])

    def replayed(self, start: Any, steps: Sequence[Step]) -> list[Change]:
        """The start and each step. A seat's move is shown with the shapes of its own turn."""
        drawings = [self._draw(state) for state in (start, *(each.after for each in steps))]
        shown = drawings[:1]
        for taken, (before, after) in zip(steps, pairwise(drawings), strict=True):
            kept = [part for part in before if part in self._of_turn] if self._of_turn else []
            if kept and CHANCE not in taken.movers and not isinstance(self.parts[after[0]], str):
                shown.append([part for part in after if part not in self._of_turn] + kept)
            else:
                shown.append(after)
        return _changes(shown)

    def _draw(self, state: Any) -> list[int]:
        try:
            if not self._pictures_fail and (picture := self._game.picture(state)) is not None:
                numbers = self._numbered(_parts_of(picture))
                self.legend = _legend_of(picture, self._game.players)
                return numbers
        except Exception as error:
            self._pictures_fail = True
            log.warning(f"boards are shown as text: {self._game.name}.picture: {summarise(error)}")
        self.legend = Legend()
        return self._numbered(self._game.draw(state).split("\n")[:MAX_PARTS])

    def _numbered(self, parts: Iterable[Part]) -> list[int]:
        known = self._by_identity.get
        return [n if (n := known(id(part))) is not None else self._number(part) for part in parts]

    def _number(self, part: Part) -> int:
        if (number := self._numbers.get(part)) is None:
            self.parts.append(_checked(part))
            number = self._numbers[part] = self._by_identity[id(part)] = len(self.parts) - 1
            if isinstance(part, Shape) and part.of_turn:
                self._of_turn.add(number)
        return number


def _changes(drawings: Sequence[Sequence[int]]) -> list[Change]:
    return list(map(_change, [[], *drawings], drawings))


def _change(before: Sequence[int], after: Sequence[int]) -> Change:
    places = dict(zip(before, range(len(before)), strict=True))
    change: Change = []
    kept = [-1, -1]  # The slice that the change ends with, if it does.
    for part in after:
        if (place := places.get(part)) == kept[1]:
            kept[1] += 1
        elif place is None:
            change.append(part)
            kept = [-1, -1]
        else:
            change.append(kept := [place, place + 1])
    return change


def _parts_of(picture: Picture) -> list[Part]:
    if not isinstance(picture, Picture):
        raise ArenaError(f"it gave {picture!r:.60}", hint="return an arena.Picture, or None")
    if len(picture.shapes) > MAX_PARTS or not all(map(isinstance, picture.shapes, repeat(Shape))):
        raise ArenaError(f"give at most {MAX_PARTS:,} shapes, each an arena.Shape")
    return [(picture.width, picture.height), *picture.shapes]


def _legend_of(picture: Picture, players: int) -> Legend:
    sides = picture.sides
    if sides and (len(sides) != players or any(isinstance(s, str) or len(s) != 2 for s in sides)):
        raise ArenaError(f"its sides are {sides!r:.60}", hint="give each seat a name and a colour")
    checked = [(_text(name), None if fill is None else _colour(fill)) for name, fill in sides]
    return Legend(checked, _text(picture.ending) if picture.ending else "")


def _checked(part: Part) -> Any:
    """Only finite numbers, plain colours and known kinds reach the page."""
    if isinstance(part, str):
        return redact(part, MAX_TEXT)
    if isinstance(part, tuple):
        return [_cells(side, least=0.001) for side in part]
    if part.kind not in get_args(Kind):
        raise ArenaError(
            f"there is no kind {part.kind!r:.60}", hint=f"use {', '.join(get_args(Kind))}"
        )
    box = _cells(part.x), _cells(part.y), _cells(part.width, least=0), _cells(part.height, least=0)
    fill = None if part.fill is None else _colour(part.fill)
    packed = [part.kind, *box, fill, _text(part.text), _colour(part.ink)]
    return [*packed, True] if part.names_seats else packed


def _text(text: object) -> str:
    return redact(str(text), MAX_TEXT)


def _cells(length: Any, least: float = -MAX_CELLS) -> float:
    if isinstance(length, str) or not least <= length <= MAX_CELLS:
        raise ArenaError(
            f"{length!r:.60} is no measure", hint=f"give {least:,} to {MAX_CELLS:,} cells"
        )
    return round(float(length), 3)


def _colour(colour: object) -> str:
    if not (isinstance(colour, str) and _COLOUR.fullmatch(colour)):
        raise ArenaError(f"{colour!r:.60} is no colour", hint="write #rrggbb")
    return colour
