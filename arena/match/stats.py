"""An agent's search statistics, with all nonsense left out. A bad figure costs it nothing else."""

import math
from numbers import Real
from typing import Any

MAX_COUNT = 10**15
MAX_PLIES = 10**6
MAX_PV = 200
MAX_MOVE_TEXT = 200

_COUNTS = dict.fromkeys(["nodes", "leaves", "cutoffs", "table_hits", "quiescence_nodes"], MAX_COUNT)
_COUNTS |= dict.fromkeys(["depth", "selective_depth", "ends_in"], MAX_PLIES)


def clean_stats(figures: object) -> dict[str, Any]:
    """The figures that make sense, as plain numbers, and the path as a list of texts."""
    if not isinstance(figures, dict):
        return {}
    clean: dict[str, Any] = {}
    for name, figure in figures.items():
        if isinstance(figure, bool):
            continue
        if name in _COUNTS:
            if _is_number(figure) and 0 <= figure <= _COUNTS[name] and figure == int(figure):
                clean[name] = int(figure)
        elif name == "value":
            if _is_number(figure) and -MAX_COUNT <= figure <= MAX_COUNT and math.isfinite(figure):
                clean[name] = float(figure) + 0.0  # That turns -0.0 into 0.0.
        elif name == "pv" and isinstance(figure, list) and all(map(_is_move, figure[:MAX_PV])):
            clean[name] = figure[:MAX_PV]
    return clean


def path_text(path: list[str] | None) -> str | None:
    """A path as one line. A space parts two moves, so a move's own spaces become commas."""
    return " ".join(move.replace(" ", ",") for move in path) if path else None


def _is_number(figure: object) -> bool:
    return isinstance(figure, (int, float, Real))  # The last is slow, and is for NumPy's.


def _is_move(text: object) -> bool:
    return isinstance(text, str) and 0 < len(text) <= MAX_MOVE_TEXT and text.isprintable()
