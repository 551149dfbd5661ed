"""The data that the page's script reads. An agent is its place in the standings, from 0.

What there are thousands of is packed as lists, which `scripts/data.js` gives names again.
"""

import math
from collections.abc import Mapping
from typing import Any

from jinja2.utils import htmlsafe_json_dumps
from markupsafe import Markup

from arena.report.labels import rounded
from arena.report.redaction import redact
from arena_db.queries.overview import Brief
from arena_db.records import LogRecord, MoveRecord, Row

MAX_PATH = 200
MAX_LOG = 2_000

Ranks = Mapping[str, int]


def as_json(data: object) -> Markup:
    """JSON that can't end the element that holds it. It is ASCII, so its length is its size."""
    return htmlsafe_json_dumps(data, separators=(",", ":"), allow_nan=False)


def pack_pairing(row: Row, ranks: Ranks) -> list[Any]:
    agents = ranks[row["agent"]], ranks[row["opponent"]]
    return [*agents, row["wins"], row["draws"], row["losses"], _short(row["mean_payoff"])]


def pack_match(brief: Brief, ranks: Ranks) -> list[Any]:
    seats = [
        [ranks[each.agent], _short(each.payoff), each.outcome, *filter(None, [each.forfeit])]
        for each in brief.results
    ]
    return [brief.id, brief.ending, brief.plies, seats]


def pack_move(move: MoveRecord) -> list[Any]:
    path = move.pv and rounded(move.pv)
    if path and len(path) > MAX_PATH:
        path = f"{path[:MAX_PATH].rpartition(' ')[0]} …"
    figures = [_short(move.seconds, 3), move.nodes, move.depth, _short(move.value, 5), path]
    packed = [move.seat, rounded(move.move), *figures, move.ends_in]
    while packed[-1] is None:
        packed.pop()
    return packed


def pack_log(entry: LogRecord) -> list[Any]:
    texts = entry.message, entry.traceback, entry.output
    return [entry.seat, *(text and redact(text, MAX_LOG) for text in texts)]


def _short(number: float | None, digits: int = 7) -> float | None:
    if number is None or not math.isfinite(number):
        return None
    return int(number) if number == int(number) else float(f"{number:.{digits}g}")
