"""The solver's null-window search, which tests whether a position's exact score reaches a goal.

It is alpha-beta with a null window and no horizon. A goal such as "a win within nine plies"
limits the depth by itself, since a line that has lasted longer can no longer reach it.
"""

from typing import Any

from arena.kernel import (
    ONGOING,
    REVERSIBLE,
    SEAT,
    Struct,
    Words,
    compiled,
    ending,
    highest_bit,
    offset,
    scratch,
)
from arena_agents.compiled.adapters import Adapter
from arena_agents.compiled.context import (
    INFINITY,
    CompiledSearch,
    SearchContext,
    add_plies,
    is_cycle,
    tick,
)
from arena_agents.compiled.transposition import (
    LOWER,
    UPPER,
    Table,
    bound_of,
    move_of,
    new_table,
    pack,
    prefetch_bucket,
    probe,
    score_of,
    store,
)

MAX_PLY = 1000
WORTH_STORING = 4
"""Fewer nodes than this are quicker to search again than to fetch from memory."""


class Search(Struct):
    context: SearchContext
    table: Table
    max_payoff: int
    path_draws: int
    """Draws that depend on the way to a position, and so are not that position's value."""
    best_move: int
    """The root's move that reached the goal."""


def known_score(search: Search, state: Words, ply: int, goal: int) -> int:
    """A bound that decides the test without a search, or else `ONGOING`."""
    context, rules = search.context, search.context.rules
    payoff = rules.outcome(state)
    if payoff != ONGOING:
        search.path_draws += payoff == 0 and state[REVERSIBLE] > 0
        return ending(payoff, ply)
    if rules.repetitions and is_cycle(context, state, ply):
        search.path_draws += 1
        return 0
    known = scratch(2)
    known[0], known[1] = ending(-search.max_payoff, 1), ending(search.max_payoff, 1)
    rules.bounds(state, add_plies(goal, -ply), known)
    lower, upper = add_plies(known[0], ply), add_plies(known[1], ply)
    if lower >= goal:
        return lower
    return upper if upper < goal else ONGOING


def reach(search: Search, state: Words, ply: int, goal: int) -> int:
    """A lower bound at or above the goal, or an upper bound below it, for an unfinished state."""
    context, rules, table = search.context, search.context.rules, search.table
    if ply >= MAX_PLY:
        context.stopped = True
        return 0
    key, moves = rules.key(state), offset(state, rules.words)
    data = probe(table, key)
    score = score_of(data, ply)
    if ply and bound_of(data) == (LOWER if score >= goal else UPPER):
        return score
    count, first = rules.candidates(state, moves), move_of(data)
    first = first if first < count else 0
    child = offset(moves, count)
    nodes, path_draws, best, best_index = context.nodes, search.path_draws, -INFINITY, first
    for tried in range(count):
        if not tick(context):
            return 0
        index = first if tried == 0 else tried - (tried <= first)
        rules.play(state, moves[index], child)
        prefetch_bucket(table, rules.key(child))
        sign, child_goal = (1, goal) if child[SEAT] == state[SEAT] else (-1, 1 - goal)
        score = known_score(search, child, ply + 1, child_goal)
        if score == ONGOING:
            score = reach(search, child, ply + 1, child_goal)
        if context.stopped:
            return 0
        best = max(best, sign * score)
        if best >= goal:
            best_index, search.best_move = index, moves[index]
            break
    # A win or a loss is proven without the help of any draw.
    is_decided = best > 0 if best >= goal else best < 0
    if context.nodes - nodes >= WORTH_STORING and (is_decided or search.path_draws == path_draws):
        work, bound = highest_bit(context.nodes - nodes + 1), LOWER if best >= goal else UPPER
        store(table, key, pack(best, ply, work, bound, best_index))
    return best


def reach_from_root(search: Search, goal: int) -> int:
    context = search.context
    if not tick(context):
        return 0
    context.keys[context.earlier] = context.rules.key(context.root)
    return reach(search, context.root, 0, goal)


class Unsolved(Exception):
    """A line is longer than the solver's stack, or a repetition has invalidated its score."""


class CompiledSolver(CompiledSearch):
    """Runs null-window searches from the root, and keeps its transposition table between them."""

    def __init__(self, adapter: Adapter, table_mb: int) -> None:
        self._search = Search(table=new_table(table_mb), max_payoff=adapter.max_payoff)
        self._reach = compiled(reach_from_root)
        super().__init__(self._search.context, adapter, MAX_PLY)

    def reach(self, goal: int) -> int:
        bound = self._reach(self._search, goal)
        if self.context.stopped:
            raise Unsolved
        return bound

    def move_that_reaches(self, state: Any, score: int) -> Any:
        self.set_root(state)
        if self.reach(score) < score:
            raise Unsolved
        return self.adapter.decode(state, [self._search.best_move])[0]
