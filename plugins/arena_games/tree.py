"""A uniform game tree, for studying search. Seat 0 is MAX, and moves are numbered from 1.

A seeded tree grows from the top: a node hands its minimax value to its best child, and gives the
others values that are worse for the mover. So every node's value is known without a search.
"""

import math
from typing import Literal, NamedTuple

import arena
from arena.kernel import mix

MAX_BRANCHING = 1_000
MAX_VALUE = 10**15  # A float holds every integer up to here.
MAX_GAP = 9
SIDES = (("MAX", "#1f6cc0"), ("MIN", "#c4551f"))


class Node(NamedTuple):
    ply: int
    place: int
    """Counted from 0 at the left of its level."""
    value: float


class Tree(arena.Game[Node, int]):
    """A uniform tree with seeded or given leaves, for studying search.

    `order` says where each node's best move lies. `leaves`, as in `3/12/8/2/4/6/14/5/2`, gives the
    leaves from left to right instead. The evaluation and the ordering hint are perfect.
    """

    name = "tree"

    def __init__(
        self,
        branching: int = 3,
        depth: int | None = None,
        order: Literal["best", "random", "worst"] = "random",
        seed: int = 0,
        leaves: str | None = None,
    ) -> None:
        if not 1 <= branching <= MAX_BRANCHING:
            raise ValueError(f"branching runs from 1 to {MAX_BRANCHING}")
        if depth is not None and not 1 <= depth <= arena.MAX_DEPTH:
            raise ValueError(f"depth runs from 1 to {arena.MAX_DEPTH}")
        self.branching, self.order, self.seed = branching, order, seed
        self.levels = [] if leaves is None else back_up(read_leaves(leaves), branching)
        self.depth = len(self.levels) - 1 if self.levels else depth or 4
        if depth not in (None, self.depth):
            raise ValueError(f"these leaves make a tree of depth {self.depth}; leave depth out")
        if self.levels:
            reach = max(map(abs, self.levels[-1]))
        elif order == "worst":
            reach = MAX_GAP + branching**self.depth
        else:
            reach = MAX_GAP * (self.depth + 1)
        if reach > MAX_VALUE:
            raise ValueError("the leaves' values pass 10**15; use a smaller tree")
        self.payoff_range = (-reach - 1, reach + 1)

    def start(self) -> Node:
        if self.levels:
            return Node(0, 0, self.levels[0][0])
        return Node(0, 0, self._random(-1, 0, 2 * MAX_GAP + 1) - MAX_GAP)

    def to_move(self, state: Node) -> int:
        return state.ply % 2

    def moves(self, state: Node) -> range:
        return range(1, self.branching + 1)

    def play(self, state: Node, move: int) -> Node:
        ply, place = state.ply + 1, state.place * self.branching + move - 1
        if self.levels:
            return Node(ply, place, self.levels[ply][place])
        if self.order == "worst":
            # The gap between siblings exceeds the spread below them, so nothing is ever pruned.
            gap = (self.branching - move) * self.branching ** (self.depth - ply)
        else:
            best = 0 if self.order == "best" else self._random(-ply, state.place, self.branching)
            gap = 0 if move - 1 == best else 1 + self._random(ply, place, MAX_GAP)
        return Node(ply, place, state.value + (gap if state.ply % 2 else -gap))

    def is_over(self, state: Node) -> bool:
        return state.ply == self.depth

    def payoffs(self, state: Node) -> tuple[float, float]:
        return state.value, -state.value

    def evaluate(self, state: Node, seat: int) -> float:
        return self.payoffs(state)[seat]

    def priority(self, state: Node, move: int) -> float:
        return self.evaluate(self.play(state, move), self.to_move(state))

    def draw(self, state: Node) -> str:
        kind = "leaf" if self.is_over(state) else ("MAX node", "MIN node")[self.to_move(state)]
        return f"{kind} {state.place + 1} of level {state.ply}, worth {state.value:g} to MAX"

    def picture(self, state: Node) -> arena.Picture | None:
        """It keeps an inner node's value back, since finding that is the exercise."""
        if type(self).draw is not Tree.draw:
            return None  # A subclass's own drawing comes first.
        is_leaf, seat = self.is_over(state), self.to_move(state)
        kind: Literal["square", "up", "down"] = "square" if is_leaf else "down" if seat else "up"
        fill, worth = ("#59636e", f"{state.value:g}") if is_leaf else (SIDES[seat][1], "")
        name = "leaf" if is_leaf else f"{SIDES[seat][0]} node"
        place = f"{name} {state.place + 1} of level {state.ply}"
        shapes = (
            arena.Shape(kind, 2, 0.3, 2, 2, fill, worth, "#ffffff"),
            arena.Shape(y=2.5, width=6, height=0.8, text=place, ink="#808080"),
        )
        ending = f"A leaf worth {worth} to MAX." if is_leaf else ""
        return arena.Picture(6, 3.4, shapes, SIDES, ending)

    def _random(self, stream: int, place: int, bound: int) -> int:
        return mix(mix(mix(self.seed) + stream) + place) % bound


def read_leaves(text: str) -> list[float]:
    try:
        leaves = [float(leaf) for leaf in text.split("/")]
    except ValueError:
        leaves = [math.nan]
    if not all(map(math.isfinite, leaves)):
        raise ValueError("write leaves as numbers between slashes, as in 3/12/8/2/4/6/14/5/2")
    return leaves


def back_up(leaves: list[float], branching: int) -> list[list[float]]:
    """The minimax values of each level, from the root's down."""
    depths = [d for d in range(1, arena.MAX_DEPTH + 1) if branching**d == len(leaves)]
    if not depths:
        raise ValueError(
            f"{len(leaves)} leaves do not fill a tree with branching={branching}; "
            f"give {branching}, {branching**2}, {branching**3}... of them, or set branching"
        )
    levels = [leaves]
    for ply in reversed(range(depths[0])):
        choose, below = min if ply % 2 else max, levels[0]
        levels.insert(
            0, [choose(below[i : i + branching]) for i in range(0, len(below), branching)]
        )
    return levels
