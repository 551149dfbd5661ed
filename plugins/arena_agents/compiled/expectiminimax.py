"""Expectiminimax on a chance kernel, visiting exactly the nodes that its Python form does.

A move is known by its index among the legal ones. States lie on one stack, each ply after the last:

    | state | its moves | their weights | child | its moves | their weights | ...
"""

import math
from collections.abc import Callable, Sequence
from ctypes import memmove
from typing import Any

import arena
from arena import CHANCE
from arena.kernel import (
    SEAT,
    BoardEvaluation,
    ChanceRules,
    KernelForm,
    Struct,
    Words,
    allocate,
    compiled,
    mix,
    offset,
)
from arena_agents.compiled import MAX_PLY
from arena_agents.compiled.bounds import Bounds, clear, find, new_bounds, store
from arena_agents.compiled.context import (
    PATH_ROW,
    SearchContext,
    clear_path,
    extend_path,
    poller,
    tick,
)
from arena_agents.compiled.floats import Word, new_word, wide_value
from arena_agents.compiled.scale import Scale, end_value, note_estimate

MAX_LINE = 512
"""The most moves and outcomes in a row. Chance costs no depth, so nothing else bounds them."""
NODES_BETWEEN_POLLS = 4096
UNSETTLED = -math.inf
"""In place of a value, for a node that must be searched."""


class Search(Struct):
    context: SearchContext
    rules: ChanceRules
    scale: Scale
    bounds: Bounds
    prune: bool
    table: bool
    seat: int
    order: Words
    """The indexes of the root's moves, in the order to try them."""
    count: int
    best: float
    table_hits: int
    is_own: bool
    own_score: Callable[[Words], int]
    """If `is_own`, the agent's `evaluate_board`: a wide score, negated unless `seat` moves."""
    word: Word


def visit(search: Search, state: Words, depth: int) -> float:
    """Count a node. Return its value if it is a leaf, and otherwise `UNSETTLED`."""
    context, rules = search.context, search.rules
    if not tick(context):
        return 0.0
    if rules.is_over(state):
        context.leaves += 1
        return end_value(search.scale, rules.payoff(state, search.seat), depth)
    if depth == 0:
        context.leaves += 1
        context.estimates += 1
        if not search.is_own:
            return rules.evaluate(state, search.seat)
        score = search.own_score(state) * (1 if state[SEAT] == search.seat else -1)
        return note_estimate(search.scale, wide_value(search.word, score))
    return UNSETTLED


def look_up(
    search: Search, state: Words, depth: int, alpha: float, beta: float
) -> tuple[float, int, float, float]:
    """The table's value if its bounds suffice, or else `UNSETTLED`; then the key and the bounds."""
    if not search.table:
        return UNSETTLED, 0, -math.inf, math.inf
    key = search.rules.key(state) ^ mix(depth)
    entry = search.bounds.entries[find(search.bounds, key)]
    low, high, value = entry.low, entry.high, UNSETTLED
    if low == high or low >= beta or high <= alpha:
        search.table_hits += 1
        value = high if high <= alpha else low
    return value, key, low, high


def remember(
    search: Search, found: tuple[float, int, float, float], value: float, alpha: float, beta: float
) -> None:
    """Narrow the bounds that `look_up` found."""
    if search.table:
        _, key, low, high = found
        store(search.bounds, key, value if value > alpha else low, value if value < beta else high)


def expectiminimax(
    search: Search, state: Words, depth: int, ply: int, alpha: float, beta: float
) -> float:
    """The value of a node that is not a leaf. It is one function, since two may not recurse."""
    context, rules, scale = search.context, search.rules, search.scale
    if ply == MAX_LINE:
        context.stopped = True
        return 0.0
    if not search.prune:
        alpha, beta = -math.inf, math.inf
    moves = offset(state, rules.words)

    # A seat's move. The rows of the best path count down, as the depth does.
    if state[SEAT] != CHANCE:
        count, maximising, row = (
            rules.moves(state, moves),
            state[SEAT] == search.seat,
            MAX_PLY - 1 - depth,
        )
        child = offset(moves, count)
        for index in range(count):
            rules.play(state, moves[index], child)
            clear_path(context, row + 1)
            value = visit(search, child, depth - 1)
            if value == UNSETTLED:
                value = expectiminimax(search, child, depth - 1, ply + 1, alpha, beta)
            if context.stopped:
                return 0.0
            if value > alpha if maximising else value < beta:
                alpha, beta = (value, beta) if maximising else (alpha, value)
                extend_path(context, row, index)
            if alpha >= beta:
                context.cutoffs += 1
                break
        return alpha if maximising else beta

    # A chance node. Star1 cuts off once the average must fall outside the window.
    if search.is_own:
        alpha, beta = -math.inf, math.inf
    found = look_up(search, state, depth, alpha, beta)
    if found[0] != UNSETTLED:
        return found[0]
    count = rules.moves(state, moves)
    weights, child = offset(moves, count), offset(moves, 2 * count)
    total = rest = rules.weigh(state, moves, count, weights)
    gained, average = 0.0, UNSETTLED
    for index in range(count):
        weight = weights[index]
        if not weight:
            continue
        rest -= weight
        floor = (alpha * total - gained - rest * scale.high) / weight
        ceiling = (beta * total - gained - rest * scale.low) / weight
        rules.play(state, moves[index], child)
        outcome = look_up(search, child, depth, floor, ceiling)
        value = outcome[0]
        if value == UNSETTLED:
            value = visit(search, child, depth)
            if value == UNSETTLED:
                value = expectiminimax(search, child, depth, ply + 1, floor, ceiling)
            if context.stopped:
                return 0.0
            remember(search, outcome, value, floor, ceiling)
        if not floor < value < ceiling:
            context.cutoffs += 1
            average = alpha if value <= floor else beta
            break
        gained += weight * value
    else:
        average = gained / total
    remember(search, found, average, alpha, beta)
    clear_path(context, MAX_PLY - 1 - depth)
    return average


def search_root(search: Search, depth: int) -> None:
    context, rules, row = search.context, search.rules, MAX_PLY - 1 - depth
    moves = offset(context.root, rules.words)
    child = offset(moves, rules.moves(context.root, moves))
    clear(search.bounds)
    clear_path(context, row)
    search.best = -math.inf
    for tried in range(search.count):
        rules.play(context.root, moves[search.order[tried]], child)
        clear_path(context, row + 1)
        value = visit(search, child, depth - 1)
        if value == UNSETTLED:
            value = expectiminimax(search, child, depth - 1, 1, search.best, math.inf)
        if context.stopped:
            return
        if value > search.best:
            search.best = value
            extend_path(context, row, search.order[tried])


class CompiledExpectiminimax:
    """Runs the compiled search, in memory that it keeps from move to move."""

    def __init__(self, form: KernelForm) -> None:
        self.kernel, rules = form.kernel, form.rules
        self._search_root = compiled(search_root)
        self.search = Search(rules=rules, bounds=new_bounds(), order=allocate(int, rules.max_moves))
        self.context, self.search.word = self.search.context, new_word()
        self.context.root = allocate(int, (MAX_LINE + 1) * (rules.words + 2 * rules.max_moves))
        self.context.paths = allocate(int, (MAX_PLY + 1) * PATH_ROW)
        # Each read of a struct's field makes a new object, so those of every move are kept.
        self._root, self._order, self._paths = (
            self.context.root,
            self.search.order,
            self.context.paths,
        )
        self._moves, self._play, self._is_over = rules.moves, rules.play, rules.is_over
        self._root_moves, self._child = allocate(int, rules.max_moves), allocate(int, rules.words)

    def begin_move(self, turn: arena.Turn, words: bytes, prune: bool, table: bool) -> None:
        search, context = self.search, self.context
        root: Any = self._root
        memmove(root, words, len(words))
        self._moves(root, self._root_moves)
        search.seat, search.prune, search.table, search.table_hits = turn.seat, prune, table, 0
        self._poll = poller(turn, NODES_BETWEEN_POLLS)
        context.poll, context.leaves, context.cutoffs = id(self._poll), 0, 0

    def use_evaluation(self, board: BoardEvaluation | None) -> None:
        """Evaluate with an agent's compiled `evaluate_board`, or with None as the kernel does."""
        search = self.search
        search.is_own = board is not None
        if board:
            kind: Any = type(search.own_score)
            search.own_score = kind(board.kernel_function(search.seat, narrow=False))

    def ends_game(self, index: int) -> bool:
        """Whether one of the root's moves ends the game."""
        self._play(self._root, self._root_moves[index], self._child)
        return self._is_over(self._child)

    def search_to(self, turn: arena.Turn, depth: int, order: Sequence[int]) -> None:
        """Try the root's moves in this order. It raises `OutOfBudget` if it can't finish."""
        search, context, stats = self.search, self.context, turn.stats
        indexes, search.count = self._order, len(order)
        for place, index in enumerate(order):
            indexes[place] = index
        context.nodes, context.next_poll = stats.nodes or 0, 0
        context.stopped, context.estimates = False, 0
        try:
            self._search_root(search, depth)
        finally:
            stats.nodes = context.nodes
        if context.stopped:
            raise arena.OutOfBudget

    def best_path(self, depth: int) -> list[int]:
        """The best path so far of the search to this depth, as indexes."""
        paths, row = self._paths, (MAX_PLY - 1 - depth) * PATH_ROW
        return [paths[row + 1 + step] for step in range(paths[row])]
