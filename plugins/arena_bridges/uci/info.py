"""What an engine's `info` lines say of one search."""

import re
from itertools import takewhile
from typing import NamedTuple

_COUNT = re.compile(r"\s(depth|seldepth|nodes|multipv)\s+(\d{1,18})\b")
_SCORE = re.compile(r"\sscore\s+(cp|mate)\s+([-+]?\d{1,9})\b")
_BOUND = re.compile(r"\s(lower|upper)bound\b")
_MOVE = re.compile(r"[a-h][1-8][a-h][1-8][nbrq]?")


class Line(NamedTuple):
    """A path, with what the engine found at its end."""

    depth: int | None = None
    selective_depth: int | None = None
    centipawns: int | None = None
    mate: int | None = None
    """In so many moves. It is below 0 if the engine is the one mated."""
    pv: tuple[str, ...] = ()


class SearchInfo:
    def __init__(self) -> None:
        self.nodes: int | None = None
        """Of the whole search."""
        self._counts: dict[str, int] = {}
        self._lines: dict[str | None, Line] = {}
        """The last exact line that begins with each move, and under None the last with no path."""

    def add(self, text: str) -> None:
        text = re.split(r"\sstring\b", text.lower())[0]
        counts = {name: int(count) for name, count in _COUNT.findall(text)}
        self.nodes = counts.get("nodes", self.nodes)
        self._counts |= counts
        words, score = text.split(), _SCORE.search(text)
        after_pv = words[words.index("pv") + 1 :] if "pv" in words else []
        pv = tuple(takewhile(_MOVE.fullmatch, after_pv))
        scores = {score[1]: int(score[2])} if score else {}
        # A side that has a move is not mated: some engines write so of an iteration cut short.
        if _BOUND.search(text) or scores.get("mate") == 0:
            return
        line = Line(*self._depths(), scores.get("cp"), scores.get("mate"), pv)
        if pv and score:
            self._lines[pv[0]] = line
        elif pv:  # The score may be on a line of its own.
            self._lines[pv[0]] = self._lines.pop(None, self._lines.get(pv[0], line))._replace(pv=pv)
        elif score and counts.get("multipv", 1) == 1:
            self._lines[None] = line

    def line_of(self, move: str) -> Line:
        """The last exact line of the move played. With none, only how deep the search went."""
        if move in self._lines:
            return self._lines[move]
        return self._lines[None] if self._lines.keys() == {None} else Line(*self._depths())

    def _depths(self) -> tuple[int | None, int | None]:
        return self._counts.get("depth"), self._counts.get("seldepth")
