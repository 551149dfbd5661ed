"""The range in which a tuning searches one option, written `NAME=LOW..HIGH`."""

import math
import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from arena.api.errors import UsageError
from arena.discovery.options import text_of

_NUMBER = r"[-+]?(?:\d+(?:\.\d+)?|\.\d+)(?:[eE][-+]?\d{1,3})?"
_RANGE = re.compile(
    rf"\s*(\w[\w .-]*?)\s*(?:\[(\d{{1,6}})\])?\s*=\s*({_NUMBER})\s*\.\.(?!\.)\s*({_NUMBER})\s*"
)
_LARGEST = 1e15
_DIGITS = 4
"""A value is rounded to about so many digits of its range's width."""


class Range(NamedTuple):
    option: str
    item: int | None
    """The place of the number, from 0, in an option that is a list."""
    low: float
    high: float
    is_whole: bool

    @classmethod
    def read(cls, text: str) -> "Range":
        """Its values are whole if both its ends are written as whole numbers."""
        if not (isinstance(text, str) and (found := _RANGE.fullmatch(text))):
            raise UsageError(
                f"can't read the range {text!r:.60}",
                hint="write NAME=LOW..HIGH, as in corner=0..50",
            )
        option, item, *ends = found.groups()
        low, high = map(float, ends)
        if not -_LARGEST <= low < high <= _LARGEST:
            raise UsageError(
                f"the range {text[:60]!r} is empty or too wide",
                hint=f"write the lower end first, and keep both within {_LARGEST:g} of 0",
            )
        is_whole = all(end.lstrip("+-").isdecimal() for end in ends)
        return cls(option, None if item is None else int(item), low, high, is_whole)

    def __str__(self) -> str:
        low, high = (int(end) if self.is_whole else end for end in (self.low, self.high))
        return f"{self.name}={low}..{high}"

    @property
    def name(self) -> str:
        return self.option if self.item is None else f"{self.option}[{self.item}]"

    @property
    def width(self) -> float:
        return self.high - self.low

    def value_in(self, settings: Mapping[str, Any]) -> float | None:
        """An agent's own value, if it has one."""
        own: Any = settings.get(self.option)
        try:
            return float(own if self.item is None else own[self.item])
        except (TypeError, ValueError):
            return None

    def clipped(self, value: float) -> float:
        return min(max(value, self.low), self.high)

    def rounded(self, value: float) -> float:
        """The nearest value that an agent is given."""
        if self.is_whole:
            return round(self.clipped(value))
        return self.clipped(round(value, _DIGITS - math.ceil(math.log10(self.width)))) + 0.0


def option_texts(
    ranges: Sequence[Range], values: Sequence[float], settings: Mapping[str, Any]
) -> dict[str, str]:
    """Each tuned option as it is written. `settings` has the rest of a list."""
    options: dict[str, Any] = {}
    for each, value in zip(ranges, values, strict=True):
        if each.item is None:
            options[each.option] = each.rounded(value)
        else:
            numbers = list(options.get(each.option) or settings[each.option])
            numbers[each.item] = each.rounded(value)
            options[each.option] = tuple(numbers)
    return {option: text_of(value) for option, value in options.items()}
