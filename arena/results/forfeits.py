"""Each agent's forfeits of each kind, with their different reasons."""

import re
from collections.abc import Callable, Hashable, Iterable

from arena_db.records import Row

MAX_REASONS = 5

_FIGURE = re.compile(r"(?<!line )(?<![\d.])\d[\d.,]*")


def with_reasons(messages: Iterable[Row]) -> list[Row]:
    """From a row for each message, one for each agent and kind. The most frequent come first.

    Its `reasons` are the commonest few, and `unlisted` counts the matches that have another. Of
    many messages, those that differ only in their figures are one reason.
    """
    rows = []
    for group in _grouped(messages, lambda row: (row["agent"], row["forfeit"])):
        is_long = len(group) > MAX_REASONS
        alike = _grouped(group, _without_figures) if is_long else [[row] for row in group]
        reasons = sorted(map(_merged, alike), key=lambda row: -row["matches"])
        unlisted = sum(row["matches"] for row in reasons[MAX_REASONS:])
        rows.append(_merged(group) | {"reasons": reasons[:MAX_REASONS], "unlisted": unlisted})
    return sorted(rows, key=lambda row: (-row["matches"], row["agent"]))


def _without_figures(row: Row) -> str:
    return _FIGURE.sub("0", row["message"] or "")


def _grouped(rows: Iterable[Row], key: Callable[[Row], Hashable]) -> list[list[Row]]:
    groups: dict[Hashable, list[Row]] = {}
    for row in sorted(rows, key=lambda row: row["match"]):
        groups.setdefault(key(row), []).append(row)
    return list(groups.values())


def _merged(rows: list[Row]) -> Row:
    return rows[0] | {"matches": sum(row["matches"] for row in rows), "varies": len(rows) > 1}
