"""Checks an agent's search statistics. An invalid one is dropped, and is no forfeit."""

import math
from numbers import Real
from typing import Any

MAX_COUNT = 10**15
MAX_PLIES = 10**6
MAX_PV = 200
MAX_MOVE_TEXT = 200

_COUNTS = dict.fromkeys(["nodes", "leaves", "cutoffs", "table_hits", "quiescence_nodes"], MAX_COUNT)
_COUNTS |= dict.fromkeys(["depth", "selective_depth", "ends_in"], MAX_PLIES)


def clean_stats(stats: object) -> dict[str, Any]:
    """The valid statistics, as plain numbers, and the path as a list of texts."""
    if not isinstance(stats, dict):
        return {}
    clean: dict[str, Any] = {}
    for name, stat in stats.items():
        if isinstance(stat, bool):
            continue
        if name in _COUNTS:
            if _is_number(stat) and 0 <= stat <= _COUNTS[name] and stat == int(stat):
                clean[name] = int(stat)
        elif name == "value":
            if _is_number(stat) and -MAX_COUNT <= stat <= MAX_COUNT and math.isfinite(stat):
                clean[name] = float(stat) + 0.0  # That turns -0.0 into 0.0.
        elif name == "pv" and isinstance(stat, list) and all(map(_is_move, stat[:MAX_PV])):
            clean[name] = stat[:MAX_PV]
    return clean


def path_text(path: list[str] | None) -> str | None:
    """A path as one line. A space parts two moves, so a move's own spaces become commas."""
    return " ".join(move.replace(" ", ",") for move in path) if path else None


def _is_number(stat: object) -> bool:
    return isinstance(stat, (int, float, Real))  # The last is slow, and is for NumPy's.


def _is_move(text: object) -> bool:
    return isinstance(text, str) and 0 < len(text) <= MAX_MOVE_TEXT and text.isprintable()
