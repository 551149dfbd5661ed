"""Expectiminimax on a chance kernel, visiting exactly the nodes that its Python form does.

A move is known by its index among the legal ones. States lie on one stack, each ply after the last:

    | state | its moves | their weights | child | its moves | their weights | ...
"""

import math
from collections.abc import Callable

from arena import CHANCE
from arena.kernel import SEAT, ChanceRules, Struct, Words, mix, offset
from arena_agents.compiled import MAX_PLY, scores
from arena_agents.compiled.bounds import Bounds, clear, find, store
from arena_agents.compiled.context import (
    PATH_ROW,
    SearchContext,
    clear_path,
    extend_path,
    tick,
)
from arena_agents.compiled.scale import Scale, end_value, forget_extremes, note_estimate, overlap

MAX_LINE = 512
"""The most moves and outcomes in a row. Chance costs no depth, so nothing else bounds them."""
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
    depth: int
    """That of the latest pass, or 0."""
    settled: int
    """The depth of the latest pass that needs nothing of Python, or 0."""
    value: float
    line: Words
    """With `value`, that pass's result: the best path's length, and then its moves."""
    is_own: bool
    own_score: Callable[[Words], int]
    """If `is_own`, the agent's `evaluate_board`: a wide score, negated unless `seat` moves."""


def path_row(depth: int) -> int:
    """The row of a node's best path. It goes by depth, since chance adds plies without bound."""
    return MAX_PLY - 1 - depth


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
        return note_estimate(search.scale, scores.exact_value(score))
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

    # A seat's move.
    if state[SEAT] != CHANCE:
        count, maximising = rules.moves(state, moves), state[SEAT] == search.seat
        child, row = offset(moves, count), path_row(depth)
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
    clear_path(context, path_row(depth))
    return average


def search_root(search: Search, depth: int) -> None:
    context, rules, row = search.context, search.rules, path_row(depth)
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


def ends_game(search: Search, line: Words, length: int) -> bool:
    """Whether these moves from the root end the game."""
    rules, state = search.rules, search.context.root
    for step in range(length):
        moves = offset(state, rules.words)
        child = offset(moves, rules.moves(state, moves))
        rules.play(state, moves[line[step]], child)
        state = child
    return rules.is_over(state)


def is_routine(search: Search, line: Words) -> bool:
    """Whether a finished pass decides nothing and fits the scale, so that its result stands."""
    scale = search.scale
    is_open = search.context.estimates > 0 and scale.low < search.best < scale.high
    return is_open and overlap(scale) < 0 and not ends_game(search, offset(line, 1), line[0])


def deepen(search: Search, first: int, last: int) -> None:
    """Make passes from one depth to another, as long as they are routine.

    With no order of moves given it takes the legal order, or makes no pass if a move ends the game.
    """
    context, rules, order = search.context, search.rules, search.order
    search.depth = search.settled = 0
    if not search.count:
        search.count = rules.moves(context.root, offset(context.root, rules.words))
        for index in range(search.count):
            order[index] = index
            if ends_game(search, offset(order, index), 1):
                return
    for depth in range(first, last + 1):
        line = offset(context.paths, path_row(depth) * PATH_ROW)
        search.depth, context.estimates, line[0] = depth, 0, 0
        forget_extremes(search.scale)
        if tick(context):
            search_root(search, depth)
        if context.stopped or not is_routine(search, line):
            return
        search.settled, search.value = depth, search.best
        for step in range(line[0] + 1):
            search.line[step] = line[step]
        move_to_front(order, line[1])


def move_to_front(order: Words, index: int) -> None:
    place, carried = 0, index
    while order[place] != index:
        order[place], carried = carried, order[place]
        place += 1
    order[place] = carried
