"""The solver's one question: does this position's exact score reach a goal?

That is alpha-beta with an empty window and no horizon. A goal such as "a win within nine plies"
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
from arena_agents.compiled.context import INFINITY, Walk, Walker, is_cycle, later, tick
from arena_agents.compiled.transposition import (
    LOWER,
    UPPER,
    Table,
    bound_in,
    fetch_early,
    move_in,
    new_table,
    pack,
    probe,
    score_in,
    store,
)

MAX_PLY = 1000
WORTH_STORING = 4
"""Fewer nodes than this are quicker to search again than to fetch from memory."""


class Search(Struct):
    walk: Walk
    table: Table
    top: int
    """The highest payoff."""
    path_draws: int
    """Draws that depend on the way to a position, and so are not that position's value."""
    best_move: int
    """The root's move that reached the goal."""


def known_score(search: Search, state: Words, ply: int, goal: int) -> int:
    """A bound that settles the question without a search, or else `ONGOING`."""
    walk, rules = search.walk, search.walk.rules
    payoff = rules.outcome(state)
    if payoff != ONGOING:
        search.path_draws += payoff == 0 and state[REVERSIBLE] > 0
        return ending(payoff, ply)
    if rules.repetitions and is_cycle(walk, state, ply):
        search.path_draws += 1
        return 0
    known = scratch(2)
    known[0], known[1] = ending(-search.top, 1), ending(search.top, 1)
    rules.bounds(state, later(goal, -ply), known)
    lower, upper = later(known[0], ply), later(known[1], ply)
    if lower >= goal:
        return lower
    return upper if upper < goal else ONGOING


def reach(search: Search, state: Words, ply: int, goal: int) -> int:
    """A lower bound at or above the goal, or an upper bound below it, for an open position."""
    walk, rules, table = search.walk, search.walk.rules, search.table
    if ply >= MAX_PLY:
        walk.stopped = True
        return 0
    key, moves = rules.key(state), offset(state, rules.words)
    data = probe(table, key)
    score = score_in(data, ply)
    if ply and bound_in(data) == (LOWER if score >= goal else UPPER):
        return score
    count, first = rules.candidates(state, moves), move_in(data)
    first = first if first < count else 0
    child = offset(moves, count)
    nodes, path_draws, best, best_index = walk.nodes, search.path_draws, -INFINITY, first
    for tried in range(count):
        if not tick(walk):
            return 0
        index = first if tried == 0 else tried - (tried <= first)
        rules.play(state, moves[index], child)
        fetch_early(table, rules.key(child))
        sign, child_goal = (1, goal) if child[SEAT] == state[SEAT] else (-1, 1 - goal)
        score = known_score(search, child, ply + 1, child_goal)
        if score == ONGOING:
            score = reach(search, child, ply + 1, child_goal)
        if walk.stopped:
            return 0
        best = max(best, sign * score)
        if best >= goal:
            best_index, search.best_move = index, moves[index]
            break
    # A win or a loss is proven without the help of any draw.
    is_decided = best > 0 if best >= goal else best < 0
    if walk.nodes - nodes >= WORTH_STORING and (is_decided or search.path_draws == path_draws):
        work, bound = highest_bit(walk.nodes - nodes + 1), LOWER if best >= goal else UPPER
        store(table, key, pack(best, ply, work, bound, best_index))
    return best


def reach_from_root(search: Search, goal: int) -> int:
    walk = search.walk
    if not tick(walk):
        return 0
    walk.keys[walk.earlier] = walk.rules.key(walk.root)
    return reach(search, walk.root, 0, goal)


class Unsolved(Exception):
    """A line has outlasted the solver's stack, or a repetition has spoilt it."""


class Prover(Walker):
    """Puts goals to the position that was last placed, and keeps a table between them."""

    def __init__(self, adapter: Adapter, table_mb: int) -> None:
        self._search = Search(table=new_table(table_mb), top=adapter.top)
        self._reach = compiled(reach_from_root)
        super().__init__(self._search.walk, adapter, MAX_PLY)

    def reach(self, goal: int) -> int:
        bound = self._reach(self._search, goal)
        if self.walk.stopped:
            raise Unsolved
        return bound

    def move_that_reaches(self, state: Any, score: int) -> Any:
        self.place(state)
        if self.reach(score) < score:
            raise Unsolved
        return self.adapter.decode(state, [self._search.best_move])[0]
