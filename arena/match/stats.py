"""Checks an agent's search statistics. An invalid one is dropped, and is no forfeit."""

import json
import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from numbers import Real
from typing import Any

from arena.api.game import as_one_word
from arena.api.turn import Stats

MAX_COUNT = 10**15
MAX_PLIES = 10**6
MAX_PV = 200
MAX_MOVE_TEXT = 200
MAX_EXTRA = 16_384
_MAX_NESTING = 20

NAMES: tuple[str, ...] = Stats.__slots__
PV = NAMES.index("pv")
EXTRA = NAMES.index("extra")
_VALUE = NAMES.index("value")
_PLIES = ("depth", "selective_depth", "ends_in")
_MOST = [MAX_PLIES if name in _PLIES else MAX_COUNT for name in NAMES]
NO_STATS = (None,) * len(NAMES)


def clean_stats(stats: object) -> Sequence[Any]:
    """Statistics in the order of `NAMES`, with None for each that is missing or invalid.

    The numbers become plain ones, and the path is a list of texts.
    """
    if not (isinstance(stats, (list, tuple)) and len(stats) == len(NAMES)):
        return NO_STATS
    clean = list(stats)
    for index, stat in enumerate(stats):
        if stat is None:
            continue
        if index == PV:
            clean[index] = _path(stat)
        elif index == _VALUE:
            clean[index] = _value(stat)
        elif index == EXTRA:
            clean[index] = plain_extra(stat)
        elif not (type(stat) is int and 0 <= stat <= _MOST[index]):
            clean[index] = _count(stat, _MOST[index])
    return clean


def named(stats: Sequence[Any]) -> dict[str, Any]:
    return dict(zip(NAMES, stats, strict=True))


def path_text(path: list[str] | None) -> str | None:
    """A path as one line. A space parts two moves, so a move's own spaces become commas."""
    return " ".join(map(as_one_word, path)) if path else None


def plain_extra(extra: object) -> dict[str, Any] | None:
    """A copy that JSON can hold, or None if it is no dict or is too large."""
    with suppress(Exception):  # An agent's own object may raise anything.
        if isinstance(extra, Mapping) and extra:
            plain: dict[str, Any] = _plain(extra, _MAX_NESTING)
            return plain if len(json.dumps(plain, ensure_ascii=False)) <= MAX_EXTRA else None
    return None


def _plain(value: Any, levels: int) -> Any:
    """Keys become text, and so does a value that JSON has no form for."""
    if levels == 0:
        raise RecursionError
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, Mapping):
        return {str(key): _plain(each, levels - 1) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(each, levels - 1) for each in value]
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    return value if type(value) in (int, bool, type(None)) else str(value)


def _count(stat: Any, most: int) -> int | None:
    return int(stat) if _is_number(stat) and 0 <= stat <= most and stat == int(stat) else None


def _value(stat: Any) -> float | None:
    is_valid = _is_number(stat) and -MAX_COUNT <= stat <= MAX_COUNT
    return float(stat) + 0.0 if is_valid else None  # Adding 0.0 turns -0.0 into 0.0.


def _path(stat: Any) -> list[str] | None:
    return stat[:MAX_PV] if isinstance(stat, list) and all(map(_is_move, stat[:MAX_PV])) else None


def _is_number(stat: object) -> bool:
    """`Real` is slow to test, and is for NumPy's numbers."""
    return isinstance(stat, (int, float, Real)) and not isinstance(stat, bool)


def _is_move(text: object) -> bool:
    return isinstance(text, str) and 0 < len(text) <= MAX_MOVE_TEXT and text.isprintable()
