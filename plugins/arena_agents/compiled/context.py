"""What every compiled search keeps as it walks a tree: the budget, the counts and the best path.

States and their moves lie on one stack, each ply after the last:

    | state | its moves | their ranks | child | its moves | their ranks | ...
"""

from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic
from typing import Any

import arena
from arena.kernel import (
    MAX_SCORE,
    REVERSIBLE,
    Rules,
    Struct,
    Words,
    allocate,
    call_python,
    ending,
    repeats,
)
from arena_agents.compiled import MAX_PLY
from arena_agents.compiled.adapters import Adapter
from arena_agents.deepening import Finding

INFINITY = 1 << 50
PATH_ROW = MAX_PLY + 1
MAX_EARLIER = 1024
"""How many of the match's positions a search remembers, to see them repeat."""


class Walk(Struct):
    rules: Rules
    root: Words
    keys: Words
    """The keys of the `earlier` positions of the match, then those from the root to here."""
    earlier: int
    paths: Words
    """For each ply, a row: the length of the best path from there, then its moves."""
    poll: int
    next_poll: int
    stopped: bool
    nodes: int
    leaves: int
    cutoffs: int
    guesses: int
    """Lines cut short. Where this does not rise, the value is exact."""


def tick(walk: Walk) -> bool:
    """Count a node, or say that the search must unwind. Its scores then mean nothing."""
    if walk.nodes >= walk.next_poll:
        walk.next_poll = call_python(walk.poll, walk.nodes, 0)
        if walk.next_poll < 0:
            walk.stopped = True
            return False
    walk.nodes += 1
    return True


def is_drawn_by_repetition(walk: Walk, state: Words, ply: int) -> bool:
    """Note the state's key, and apply the game's own rule."""
    here = walk.earlier + ply
    walk.keys[here] = walk.rules.key(state)
    return repeats(walk.keys, here, state[REVERSIBLE]) + 1 >= walk.rules.repetitions


def is_cycle(walk: Walk, state: Words, ply: int) -> bool:
    """Whether the position is drawn by repetition, or has come back since the root.

    What could be repeated once can be repeated again, so a search need not wait for the draw.
    """
    if is_drawn_by_repetition(walk, state, ply):
        return ply > 0
    return repeats(walk.keys, walk.earlier + ply, min(state[REVERSIBLE], ply)) > 0


def later(score: int, plies: int) -> int:
    """The same score, seen from so many plies before."""
    if score >= MAX_SCORE:
        return score - plies
    return score + plies if score <= -MAX_SCORE else score


def clear_path(walk: Walk, ply: int) -> None:
    walk.paths[ply * PATH_ROW] = 0


def extend_path(walk: Walk, ply: int, move: int) -> None:
    """The best path from this ply becomes the move, then the best path from the next."""
    paths, row, below = walk.paths, ply * PATH_ROW, (ply + 1) * PATH_ROW
    for step in range(1, paths[below] + 1):
        paths[row + step + 1] = paths[below + step]
    paths[row], paths[row + 1] = paths[below] + 1, move


class Walker:
    """The Python side of a `Walk`: it owns the memory, and keeps the turn's budget."""

    def __init__(self, walk: Walk, adapter: Adapter, max_ply: int = MAX_PLY + 1) -> None:
        self.walk, self.adapter, self.game = walk, adapter, adapter.game
        walk.rules = rules = adapter.rules
        walk.root = allocate(int, (max_ply + 1) * (rules.words + 2 * rules.max_moves))
        walk.keys = allocate(int, MAX_EARLIER + max_ply + 1)
        walk.paths = allocate(int, (MAX_PLY + 1) * PATH_ROW)

    def place(self, state: Any) -> None:
        """Make this state the root."""
        words, keys = self.adapter.encode(state)
        walk, keys = self.walk, keys[-MAX_EARLIER:]
        for row, values in ((walk.root, words), (walk.keys, keys)):
            for index, value in enumerate(values):
                row[index] = value
        walk.earlier = len(keys)

    @contextmanager
    def spending(self, turn: arena.Turn, between_polls: int | None = None) -> Iterator[None]:
        """Let compiled code run from the turn's state, until it ends or raises `OutOfBudget`."""
        walk, stats = self.walk, turn.stats
        step = between_polls or self.adapter.nodes_between_polls

        def poll(nodes: int, _: int) -> int:
            stats.nodes = nodes
            if nodes >= turn.node_limit or monotonic() > turn.deadline:
                raise arena.OutOfBudget
            return int(min(nodes + step, turn.node_limit))

        self.place(turn.state)
        walk.poll, walk.next_poll, walk.stopped = id(poll), 0, False
        walk.nodes, walk.leaves = stats.nodes or 0, stats.leaves or 0
        walk.cutoffs, walk.guesses = stats.cutoffs or 0, 0
        try:
            yield
        finally:
            stats.nodes = walk.nodes
            if stats.leaves is not None:
                stats.leaves, stats.cutoffs = walk.leaves, walk.cutoffs

    def finding(self, state: Any, score: int, *, timed: bool = True) -> Finding:
        """What the root's score and best path come to. `timed` endings hold their distance."""
        paths, exhaustive = self.walk.paths, not self.walk.guesses
        path = self.adapter.decode(state, [paths[step + 1] for step in range(paths[0])])
        payoff = payoff_in(score)
        if not payoff:
            value = self.adapter.worth(score)
            return Finding(value, path, len(path) if exhaustive else None, exhaustive)
        plies = abs(ending(payoff, 0) - score) if timed else len(path)
        proven = exhaustive or abs(payoff) >= self.adapter.top
        return Finding(self.adapter.payoff(payoff), path, plies if proven else None, exhaustive)


def payoff_in(score: int) -> int:
    """The payoff that `ending` made this score of; 0 for a draw or an evaluation."""
    step = ending(2, 0) - ending(1, 0)
    size = max(0, -((MAX_SCORE - abs(score)) // step))
    return size if score > 0 else -size
