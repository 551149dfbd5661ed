"""Short forms of agents' labels and of moves, for where there is little room."""

import re
from collections import defaultdict
from collections.abc import Sequence

WIDTH = 24

_HEAD = 9
_BEFORE_A_DIFFERENCE = 5
_LONG_NUMBER = re.compile(r"\d+\.\d{9,}")


def rounded(moves: str) -> str:
    """A continuous game's moves are stored with all 17 digits, of which a reader needs four."""
    return _LONG_NUMBER.sub(lambda number: repr(float(f"{float(number[0]):.4g}")), moves)


def shortened(labels: Sequence[str], width: int = WIDTH) -> list[str]:
    """A label loses its middle. Those that would then read alike show where they differ instead.

    A label stays whole if even that does not tell it apart, so no two are the same.
    """
    room = width - _HEAD - 1
    short = {a: a if len(a) <= width else f"{a[:_HEAD]}…{a[-room:]}" for a in labels}
    for group in _alike(short):
        for label in (each for each in group if len(each) > width):
            shared = max(_shared_start(label, other) for other in group if other != label)
            start = max(_HEAD, shared - _BEFORE_A_DIFFERENCE)
            rest = label[start:]
            rest = rest if len(rest) <= room else f"{rest[: room - 1]}…"
            short[label] = f"{label[:_HEAD]}{'…' if start > _HEAD else ''}{rest}"
    while groups := _alike(short):
        short |= {label: label for group in groups for label in group}
    return [short[label] for label in labels]


def _shared_start(one: str, other: str) -> int:
    differences = (at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(differences, min(len(one), len(other)))


def _alike(short: dict[str, str]) -> list[list[str]]:
    groups = defaultdict(list)
    for label, text in short.items():
        groups[text].append(label)
    return [group for group in groups.values() if len(group) > 1]
