"""The search context that every compiled search keeps: the budget, the counts and the best path.

States and their moves lie on one stack, each ply after the last:

    | state | its moves | their ranks | child | its moves | their ranks | ...
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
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
from arena_agents.deepening import SearchResult

INFINITY = 1 << 50
PATH_ROW = MAX_PLY + 1
MAX_EARLIER = 1024
"""How many of the match's positions a search remembers, to see them repeat."""

Poll = Callable[[int, int], int]
"""From the count of nodes to the count at which to poll next. It raises `OutOfBudget`."""


class SearchContext(Struct):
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
    estimates: int
    """The lines scored by an estimate. A subtree that adds none has an exact value."""


def tick(context: SearchContext) -> bool:
    """Count a node. False means that the search must unwind, and its scores are then invalid."""
    if context.nodes >= context.next_poll:
        context.next_poll = call_python(context.poll, context.nodes, 0)
        if context.next_poll < 0:
            context.stopped = True
            return False
    context.nodes += 1
    return True


def is_drawn_by_repetition(context: SearchContext, state: Words, ply: int) -> bool:
    """Record the state's key, and return whether the game's repetition rule draws it."""
    here = context.earlier + ply
    context.keys[here] = context.rules.key(state)
    return repeats(context.keys, here, state[REVERSIBLE]) + 1 >= context.rules.repetitions


def is_cycle(context: SearchContext, state: Words, ply: int) -> bool:
    """Whether the position is drawn by repetition, or has come back since the root.

    What could be repeated once can be repeated again, so a search need not wait for the draw.
    """
    if is_drawn_by_repetition(context, state, ply):
        return ply > 0
    return repeats(context.keys, context.earlier + ply, min(state[REVERSIBLE], ply)) > 0


def key_at(context: SearchContext, state: Words, ply: int) -> int:
    """The key of a state that has been tested for repetition, if the game has such a rule."""
    if context.rules.repetitions:
        return context.keys[context.earlier + ply]
    return context.rules.key(state)


def add_plies(score: int, plies: int) -> int:
    """Add plies to a terminal score's distance. An evaluation is returned unchanged."""
    if score >= MAX_SCORE:
        return score - plies
    return score + plies if score <= -MAX_SCORE else score


def clear_path(context: SearchContext, ply: int) -> None:
    context.paths[ply * PATH_ROW] = 0


def extend_path(context: SearchContext, ply: int, move: int) -> None:
    """The best path from this ply becomes the move, then the best path from the next."""
    paths, row, below = context.paths, ply * PATH_ROW, (ply + 1) * PATH_ROW
    for step in range(1, paths[below] + 1):
        paths[row + step + 1] = paths[below + step]
    paths[row], paths[row + 1] = paths[below] + 1, move


def poller(turn: arena.Turn, step: int) -> Poll:
    """The function that `tick` calls every `step` nodes. It keeps the turn's budget."""

    def poll(nodes: int, _: int) -> int:
        turn.stats.nodes, limit = nodes, turn.node_limit
        if nodes >= limit or turn.seconds_left < 0:
            raise arena.OutOfBudget
        return nodes + step if nodes + step < limit else int(limit)

    return poll


class CompiledSearch:
    """The Python side of a `SearchContext`: it owns the memory, and keeps the turn's budget."""

    def __init__(
        self, context: SearchContext, adapter: Adapter, max_ply: int = MAX_PLY + 1
    ) -> None:
        self.context, self.adapter, self.game = context, adapter, adapter.game
        context.rules = rules = adapter.rules
        context.root = allocate(int, (max_ply + 1) * (rules.words + 2 * rules.max_moves))
        context.keys = allocate(int, MAX_EARLIER + max_ply + 1)
        context.paths = allocate(int, (MAX_PLY + 1) * PATH_ROW)

    def set_root(self, state: Any) -> None:
        words, keys = self.adapter.encode(state)
        context, keys = self.context, keys[-MAX_EARLIER:]
        context.rules = self.adapter.rules
        for row, values in ((context.root, words), (context.keys, keys)):
            for index, value in enumerate(values):
                row[index] = value
        context.earlier = len(keys)

    @contextmanager
    def within_budget(self, turn: arena.Turn, poll: Poll | None = None) -> Iterator[None]:
        """Let compiled code run from the turn's state, until it ends or raises `OutOfBudget`."""
        context, stats = self.context, turn.stats
        poll = poll or poller(turn, self.adapter.nodes_between_polls)
        self.set_root(turn.state)
        context.poll, context.next_poll, context.stopped = id(poll), 0, False
        context.nodes, context.leaves = stats.nodes or 0, stats.leaves or 0
        context.cutoffs, context.estimates = stats.cutoffs or 0, 0
        try:
            yield
        finally:
            stats.nodes = context.nodes
            if stats.leaves is not None:
                stats.leaves, stats.cutoffs = context.leaves, context.cutoffs

    def result(
        self, state: Any, score: int, *, mate_distance: bool = True, lift: int = 0
    ) -> SearchResult:
        """Decode the root's score and best path.

        :param mate_distance: Whether a terminal score holds its distance.
        :param lift: What was added to the size of a terminal score, to clear the evaluations.
        """
        paths, exhaustive = self.context.paths, not self.context.estimates
        path = self.adapter.decode(state, [paths[step + 1] for step in range(paths[0])])
        if abs(score) < lift + MAX_SCORE:
            value = self.adapter.value(score)
            return SearchResult(value, path, len(path) if exhaustive else None, exhaustive)
        score -= lift if score > 0 else -lift
        payoff = payoff_of(score)
        plies = abs(ending(payoff, 0) - score) if mate_distance else len(path)
        proven = exhaustive or abs(payoff) >= self.adapter.max_payoff
        return SearchResult(
            self.adapter.payoff(payoff), path, plies if proven else None, exhaustive
        )


def payoff_of(score: int) -> int:
    """The payoff in a terminal score, as made by `ending`; 0 for a draw or an evaluation."""
    step = ending(2, 0) - ending(1, 0)
    size = max(0, -((MAX_SCORE - abs(score)) // step))
    return size if score > 0 else -size
