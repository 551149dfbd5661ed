"""A move in an OpenSpiel game: the action's number, with a text that is unique in its position."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

_MAX_TEXT = 150


class Action(int):
    """OpenSpiel's number for a move. `str` gives its text."""

    _texts: Mapping[int, str]

    def __new__(cls, number: int, texts: Mapping[int, str]) -> "Action":
        action = int.__new__(cls, number)
        action._texts = texts
        return action

    def __str__(self) -> str:
        return self._texts[self]

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle only its own text, and never the position, which may hold hidden information."""
        return Action, (int(self), {int(self): str(self)})


NO_ACTION = Action(-1, {-1: "pass"})
"""The move of a seat that has nothing to do at a simultaneous node."""


def actions(native: Any, player: int, numbers: Sequence[int]) -> list[Action]:
    texts = _Texts(native, player, numbers)
    return [Action(number, texts) for number in numbers]


class _Texts(dict[int, str]):
    """The actions' texts, made on first use: they are slow to make, and a search needs none."""

    def __init__(self, native: Any, player: int, numbers: Sequence[int]) -> None:
        self._native, self._player, self._numbers = native, player, numbers

    def __missing__(self, wanted: int) -> str:
        texts = {number: self._tidy(number) for number in self._numbers}
        uses = Counter(texts.values())
        for number, text in texts.items():
            self[number] = text if text and uses[text] == 1 else f"{text}#{number}"
        return self[wanted]

    def _tidy(self, number: int) -> str:
        """The action's text as one word, since spaces separate the moves of a line."""
        text = "_".join(self._native.action_to_string(self._player, number).split())
        return "".join(filter(str.isprintable, text))[:_MAX_TEXT]
