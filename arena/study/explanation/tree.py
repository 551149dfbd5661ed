"""A traced search as a list of nodes: cut to a size, with its best path and its bounds marked."""

import math
from collections import deque
from collections.abc import Sequence
from typing import Literal, NamedTuple

from arena.api.trace import MAX_TEXT, Visit

Bound = Literal["exact", "lower", "upper"]


class Node(NamedTuple):
    """A node, or a move that was pruned. Values are for MAX, the seat at the root."""

    id: int
    """Its place in the order of the search, from 0 at the root."""
    parent: int | None
    ply: int
    move: str | None
    level: Literal["MAX", "MIN"] | None = None
    value: float | None = None
    bound: Bound | None = None
    """After pruning, `value` may be only a bound on the true one."""
    alpha: float | None = None
    """Alpha and beta are as they stood when the search entered the node."""
    beta: float | None = None
    cutoff: bool = False
    pruned: bool = False
    best: bool = False
    """Whether it is on the best path."""
    omitted: int = 0
    """The nodes that were searched below it, where the tree is cut."""


class SearchTree(NamedTuple):
    """A search's last finished depth."""

    game: str
    agent: str
    move: str
    pv: Sequence[str]
    depth: int | None
    nodes: int
    """How many nodes were searched, in `tree` or not."""
    pruned: int
    """The moves that cutoffs left unsearched."""
    tree: Sequence[Node]

    @property
    def omitted(self) -> int:
        """The searched nodes that `tree` leaves out."""
        return sum(node.omitted for node in self.tree)


def list_nodes(root: Visit, path: Sequence[str], limit: int) -> list[Node]:
    """At most `limit` nodes, each before its children."""
    best = _follow(root, path)
    opened, on_path = _opened(best, limit), set(map(id, best))
    nodes: list[Node] = []

    def add(visit: Visit, parent: int | None, ply: int) -> None:
        own, is_open = len(nodes), id(visit) in opened
        nodes.append(
            Node(
                own,
                parent,
                ply,
                visit.move,
                "MAX" if visit.maximising else "MIN",
                visit.value + 0.0,
                _bound(visit),
                visit.alpha + 0.0,
                visit.beta + 0.0,
                cutoff=is_open and bool(visit.pruned),
                best=id(visit) in on_path,
                omitted=0 if is_open and visit.children else visit.nodes - 1,
            )
        )
        if is_open:
            for child in visit.children:
                add(child, own, ply + 1)
            for move in visit.pruned:
                nodes.append(Node(len(nodes), own, ply + 1, move, pruned=True))

    add(root, None, 0)
    return nodes


def children_of(nodes: Sequence[Node]) -> list[list[Node]]:
    """Each node's children, under its id."""
    children: list[list[Node]] = [[] for _ in nodes]
    for node in nodes:
        if node.parent is not None:
            children[node.parent].append(node)
    return children


def _follow(root: Visit, path: Sequence[str]) -> list[Visit]:
    visits = [root]
    for move in path:
        # A search may visit a move twice, and then the second visit is the one that counts.
        taken = [child for child in visits[-1].children if child.move == move[:MAX_TEXT]]
        if not taken:
            break
        visits.append(taken[-1])
    return visits


def _opened(best: Sequence[Visit], limit: int) -> set[int]:
    """The visits whose children are shown: the best path's first, then level by level."""
    opened: set[int] = set()
    room, waiting = limit - 1, deque(best)
    while waiting:
        visit = waiting.popleft()
        if id(visit) not in opened:
            if (room := room - len(visit.children) - len(visit.pruned)) < 0:
                break
            opened.add(id(visit))
            waiting += visit.children
    return opened


def _bound(visit: Visit) -> Bound:
    if visit.pruned:
        return "lower" if visit.maximising else "upper"
    if not visit.prunings:
        return "exact"
    if sources := [_bound(child) for child in visit.children if child.value == visit.value]:
        return "exact" if "exact" in sources else sources[0]
    if visit.alpha < visit.value < visit.beta or math.isnan(visit.value):
        return "exact"
    return "upper" if visit.value <= visit.alpha else "lower"
