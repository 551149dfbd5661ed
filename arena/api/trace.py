"""The record of a search's tree, for drawing it."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeGuard

# Together these keep the longest record within one reply from a seat's process.
MAX_NODES = 2_000
MAX_LEVELS = 13
MAX_TEXT = 24


@dataclass(slots=True)
class Visit:
    """A node as the search met it."""

    move: str | None
    maximising: bool
    alpha: float
    beta: float
    value: float = math.nan
    children: list["Visit"] = field(default_factory=list)
    pruned: tuple[str, ...] = ()
    nodes: int = 1
    """All that was visited from here down, kept or not."""
    prunings: int = 0
    """All the moves that were pruned from here down, kept or not."""


class Trace:
    """A search calls `enter` and `leave` around each node that it visits.

    Values and bounds are all for the seat at the root, which is MAX. Entering a root again starts
    another iteration; the last one that finished is kept. Of a large tree only the top levels are
    kept, and the rest is counted.
    """

    def __init__(self) -> None:
        self.root: Visit | None = None
        self._path: list[Visit] = []
        self._levels = MAX_LEVELS
        self._widths: list[int] = []

    def enter(
        self, move: str | None, maximising: bool, alpha: float = -math.inf, beta: float = math.inf
    ) -> None:
        """Step into a node.

        :param move: the text of the move that leads to the node, or None for the root.
        :param maximising: whether MAX moves there.
        :param alpha: the lower end of the search's window.
        :param beta: its upper end.
        :raises ValueError: if the root has not been entered.
        """
        if move is None:
            self._path, self._levels, self._widths = [], MAX_LEVELS, [0] * MAX_LEVELS
        elif not self._path:
            raise ValueError("a trace begins at the root; call enter(None, True) first")
        visit = Visit(move and move[:MAX_TEXT], bool(maximising), float(alpha), float(beta))
        if self._path and self._has_room(len(self._path), 1):
            self._path[-1].children.append(visit)
        self._path.append(visit)

    def leave(self, value: float, pruned: Sequence[str] = ()) -> None:
        """Step back out of the current node.

        :param value: the node's value, for MAX.
        :param pruned: the texts of the moves that a cutoff left unsearched.
        """
        visit = self._path[-1]
        visit.value = float(value)
        visit.prunings += len(pruned)
        if pruned and self._has_room(len(self._path), len(pruned)):
            visit.pruned = tuple(move[:MAX_TEXT] for move in pruned)
        self._path.pop()
        if self._path:
            self._path[-1].nodes += visit.nodes
            self._path[-1].prunings += visit.prunings
        else:
            self.root = visit

    @property
    def events(self) -> list[tuple[Any, ...]]:
        """The kept calls of the last iteration that finished, as plain data."""
        return [] if self.root is None else list(_events(self.root))

    def _has_room(self, level: int, count: int) -> bool:
        """Count nodes into a level, and let the deepest levels go until the rest fit."""
        if level < self._levels:
            self._widths[level] += count
            while sum(self._widths[: self._levels]) >= MAX_NODES:
                self._levels -= 1
                _trim(self._path[0], self._levels)
        return level < self._levels


def _trim(visit: Visit, levels: int) -> None:
    if levels == 1:
        visit.children, visit.pruned = [], ()
    for child in visit.children:
        _trim(child, levels - 1)


def _events(visit: Visit) -> Iterator[tuple[Any, ...]]:
    yield "enter", visit.move, visit.maximising, visit.alpha, visit.beta
    for child in visit.children:
        yield from _events(child)
    if not visit.children and visit.nodes > 1:
        yield "omit", visit.nodes - 1, visit.prunings - len(visit.pruned)
    yield "leave", visit.value, visit.pruned


def read_trace(events: object) -> Visit | None:
    """The inverse of `Trace.events`. It trusts nothing, and raises ValueError at nonsense."""
    trace = Trace()
    for event in events if isinstance(events, list) else [events]:
        is_open = bool(trace._path)
        match event:
            case ["enter", str() | None as move, bool(maximising), float(alpha), float(beta)] if (
                is_open == (move is not None)
            ):
                trace.enter(move, maximising, alpha, beta)
            case ["leave", float(value), [*pruned]] if is_open and _are_texts(pruned):
                trace.leave(value, pruned)
            case ["omit", int(nodes), int(prunings)] if is_open and _are_counts(nodes, prunings):
                trace._path[-1].nodes += nodes
                trace._path[-1].prunings += prunings
            case _:
                raise ValueError(f"{ascii(event)[:60]} is out of place")
    if trace._path:
        raise ValueError("it enters a node that it never leaves")
    return trace.root


def _are_texts(moves: Sequence[object]) -> TypeGuard[Sequence[str]]:
    return all(isinstance(move, str) for move in moves)


def _are_counts(*counts: int) -> bool:
    return all(0 <= count < 2**63 for count in counts)
