"""Principal-variation search (Marsland and Campbell, 1982), with a switch on each enhancement.

A kernel's `skip` makes a null move. Its `is_forced` says that the mover is in check or must
capture, which extends the search and rules out standing pat and forward pruning.
"""

import arena
from arena.kernel import (
    FAILED,
    MAX_SCORE,
    ONGOING,
    REVERSIBLE,
    SEAT,
    Struct,
    Words,
    address,
    call_python,
    compiled,
    ending,
    highest_bit,
    offset,
)
from arena_agents.compiled import MAX_PLY
from arena_agents.compiled.adapters import Adapter, OwnScaleAdapter
from arena_agents.compiled.context import (
    INFINITY,
    CompiledSearch,
    SearchContext,
    clear_path,
    extend_path,
    is_cycle,
    key_at,
    tick,
)
from arena_agents.compiled.margins import float_margin, shifted
from arena_agents.compiled.ordering import (
    LOSING,
    QUIET,
    Ordering,
    index_of,
    kind_of,
    pick_next,
    record_cutoff,
    sort_key,
)
from arena_agents.compiled.transposition import (
    EXACT,
    EXHAUSTIVE,
    LOWER,
    NO_MOVE,
    UPPER,
    Table,
    bound_of,
    depth_of,
    move_of,
    pack,
    probe,
    score_of,
    store,
)
from arena_agents.deepening import SearchResult

FUTILITY_DEPTH = 3
"""Within this many plies of the horizon, futility pruning applies."""
UNREDUCED_MOVES = 3
VERIFIED_DEPTH = 2
"""A null move is verified if it was searched this deep, or answers a move of the root.

Two plies show a move and the mate that it allows.
"""


class Switches(Struct):
    scout: bool
    table: bool
    table_ordering: bool
    quiescence: bool
    extensions: bool
    null_move: bool
    reductions: bool
    futility: bool


class Search(Struct):
    context: SearchContext
    table: Table
    ordering: Ordering
    use: Switches
    callback: int
    """The `id` of a Python function to evaluate with, or 0 to use the kernel's."""
    margin: float
    """The futility margin for an evaluation of any scale, or 0 to use the kernel's."""
    depth: int
    null_move_ply: int
    """The ply that a null move has just led to. Two in a row would search nothing."""
    verified_ply: int
    """The ply whose null move is being verified, by a search with no forward pruning there."""
    path_draws: int
    """Draws that depend on the way to a position, and so are not that position's value."""
    table_hits: int
    quiescence_nodes: int
    selective_depth: int


def visit(search: Search, state: Words, ply: int) -> int:
    """Visit a node. Return its score if the game or the search ends here, or else `ONGOING`."""
    context = search.context
    clear_path(context, ply)
    if not tick(context):
        return 0
    search.selective_depth = max(search.selective_depth, ply)
    payoff = context.rules.outcome(state)
    if payoff != ONGOING:
        context.leaves += 1
        search.path_draws += payoff == 0 and state[REVERSIBLE] > 0
        return ending(payoff, ply)
    if context.rules.repetitions and is_cycle(context, state, ply):
        count_estimate(context)
        search.path_draws += 1
        return 0
    return evaluate_leaf(search, state) if ply >= MAX_PLY else ONGOING


def evaluate(search: Search, state: Words) -> int:
    if not search.callback:
        return search.context.rules.evaluate(state)
    score = call_python(search.callback, address(state), 0)
    return 0 if score == FAILED else score


def count_estimate(context: SearchContext) -> None:
    context.leaves += 1
    context.estimates += 1


def evaluate_leaf(search: Search, state: Words) -> int:
    count_estimate(search.context)
    return evaluate(search, state)


def quiesce(search: Search, state: Words, ply: int, alpha: int, beta: int) -> int:
    """Quiescence search: follow noisy moves until the position is quiet enough to evaluate."""
    context, rules = search.context, search.context.rules
    moves, best = offset(state, rules.words), -INFINITY
    forced, nodes = rules.is_forced(state), context.nodes
    if forced:
        count = rules.moves(state, moves)
    else:
        best = evaluate(search, state)
        count = 0 if best >= beta else rules.noisy_moves(state, moves)
    sort_keys, child = offset(moves, count), offset(moves, 2 * count)
    for index in range(count):
        sort_keys[index] = sort_key(search.ordering, rules, state, ply, moves[index], index)
    for tried in range(count):
        alpha = max(alpha, best)
        picked = pick_next(sort_keys, tried, count)
        if kind_of(picked) == LOSING and not forced:
            break
        rules.play(state, moves[index_of(picked)], child)
        sign = 1 if child[SEAT] == state[SEAT] else -1
        score = visit(search, child, ply + 1)
        if context.stopped:
            return 0
        search.quiescence_nodes += 1
        if score == ONGOING:
            low, high = window(alpha, beta, sign)
            score = quiesce(search, child, ply + 1, low, high)
        best = max(best, sign * score)
        if best >= beta:
            context.cutoffs += 1
            break
        if best > alpha:
            extend_path(context, ply, moves[index_of(picked)])
    context.estimates += 1
    context.leaves += context.nodes == nodes
    return best


def window(alpha: int, beta: int, sign: int) -> tuple[int, int]:
    """The window for a child, whose mover is the same seat or the other."""
    return (alpha, beta) if sign > 0 else (-beta, -alpha)


def is_table_cutoff(data: int, depth: int, ply: int, alpha: int, beta: int) -> bool:
    """Whether a table entry shows that the score lies outside the window."""
    score = score_of(data, ply)
    needed = LOWER if score >= beta else UPPER if score <= alpha else 0
    return depth_of(data) >= depth and bound_of(data) & needed != 0


def reduction(depth: int, tried: int, is_pv_node: bool) -> int:
    """The plies to take off a late quiet move: about the product of two logarithms."""
    if depth < 3 or tried < UNREDUCED_MOVES:
        return 0
    plies = 1 + highest_bit(depth) * highest_bit(tried) // 4 - is_pv_node
    return min(plies, depth - 2)


def pvs(search: Search, state: Words, depth: int, ply: int, alpha: int, beta: int) -> int:
    context, rules, use = search.context, search.context.rules, search.use
    score = visit(search, state, ply)
    if score != ONGOING:
        return score
    forced, is_pv_node = rules.is_forced(state), beta - alpha > 1
    if forced and use.extensions and 0 < ply < 2 * search.depth:
        depth += 1
    if depth <= 0:
        if use.quiescence:
            return quiesce(search, state, ply, alpha, beta)
        return evaluate_leaf(search, state)

    # Transposition table lookup. A PV node takes only its move, so the best path stays whole.
    estimates, path_draws = context.estimates, search.path_draws
    key = key_at(context, state, ply) if use.table else 0
    data = probe(search.table, key) if use.table else 0
    search.table_hits += data != 0
    if not (is_pv_node and use.scout) and is_table_cutoff(data, depth, ply, alpha, beta):
        context.estimates += depth_of(data) != EXHAUSTIVE
        return score_of(data, ply)

    # Forward pruning of a position far above beta: reverse futility, then the null move.
    # A reply to the root gets no reverse futility, which would hide a mate in two.
    moves, ceiling = offset(state, rules.words), INFINITY
    may_prune = not (is_pv_node or forced or search.verified_ply == ply)
    if rules.margin and may_prune and abs(beta) < MAX_SCORE:
        static = evaluate(search, state)
        if use.futility and depth <= FUTILITY_DEPTH:
            if ply > 1 and shifted(static, -depth, rules, search.margin) >= beta:
                count_estimate(context)
                return static
            ceiling = shifted(static, depth + 1, rules, search.margin)
        tries_null_move = (
            use.null_move and depth >= 2 and static >= beta and search.null_move_ply != ply
        )
        if tries_null_move and rules.skip(state, moves):
            outer, search.null_move_ply = search.null_move_ply, ply + 1
            reduced = depth - 3 - depth // 4
            score = -pvs(search, moves, reduced, ply + 1, -beta, 1 - beta)
            search.null_move_ply = outer
            if score >= beta and (reduced >= VERIFIED_DEPTH or ply == 1):
                # In zugzwang passing is better than any move, so a real move must reach beta too.
                outer, search.verified_ply = search.verified_ply, ply
                verified = pvs(search, state, max(reduced, VERIFIED_DEPTH), ply, alpha, beta)
                score, search.verified_ply = min(score, verified), outer
            if score >= beta:
                context.estimates += 1
                context.cutoffs += not context.stopped
                return min(score, MAX_SCORE - 1)

    count = rules.moves(state, moves)
    sort_keys, child = offset(moves, count), offset(moves, 2 * count)
    first = move_of(data) if use.table_ordering else NO_MOVE
    first = first if first < min(count, NO_MOVE) else -1
    best, best_index, bound = -INFINITY, move_of(data), UPPER
    for tried in range(count):
        picked = next_sort_key(search, state, ply, moves, count, first, tried)
        move, kind = moves[index_of(picked)], kind_of(picked)
        rules.play(state, move, child)
        sign = 1 if child[SEAT] == state[SEAT] else -1

        # Futility pruning and late-move reductions, for a quiet move that forces no reply.
        reduced_by = 0
        if kind <= QUIET and not forced and best > -MAX_SCORE and not rules.is_forced(child):
            if ceiling <= alpha and kind == QUIET:
                context.estimates += 1
                best = max(best, ceiling)
                continue
            if use.reductions and rules.reduce:
                reduced_by = reduction(depth, tried, is_pv_node)

        # Scout with a null window, and search again in full only a move that beats alpha.
        score = alpha + 1
        if reduced_by:
            low, high = window(alpha, alpha + 1, sign)
            score = sign * pvs(search, child, depth - 1 - reduced_by, ply + 1, low, high)
        scouts = use.scout and is_pv_node and tried > 0
        if score > alpha and scouts:
            low, high = window(alpha, alpha + 1, sign)
            score = sign * pvs(search, child, depth - 1, ply + 1, low, high)
        if score > alpha and not (scouts and score >= beta):
            low, high = window(alpha, beta, sign)
            score = sign * pvs(search, child, depth - 1, ply + 1, low, high)
        if context.stopped:
            return 0

        best = max(best, score)
        if score >= beta:
            context.cutoffs += 1
            best_index, bound = index_of(picked), LOWER
            if kind == QUIET:
                record_cutoff(search.ordering, state, ply, depth, moves, sort_keys, tried)
            break
        if score > alpha:
            alpha, best_index, bound = score, index_of(picked), EXACT
            extend_path(context, ply, move)

    if use.table:
        if best == 0 and search.path_draws != path_draws:
            depth = 0
        elif context.estimates == estimates and search.path_draws == path_draws:
            depth = EXHAUSTIVE
        store(search.table, key, pack(best, ply, depth, bound, best_index))
    return best


def next_sort_key(
    search: Search, state: Words, ply: int, moves: Words, count: int, first: int, tried: int
) -> int:
    """The next move's sort key. The table's move is `first`; the rest are ranked only after it."""
    rules, sort_keys = search.context.rules, offset(moves, count)
    if tried == 0 and first >= 0:
        sort_keys[0] = sort_key(search.ordering, rules, state, ply, moves[first], first)
        return sort_keys[0]
    if tried == (first >= 0):
        place = tried
        for index in range(count):
            if index != first:
                sort_keys[place] = sort_key(search.ordering, rules, state, ply, moves[index], index)
                place += 1
    return pick_next(sort_keys, tried, count)


def search_root(search: Search, depth: int) -> int:
    search.depth, search.null_move_ply, search.verified_ply = depth, -1, -1
    return pvs(search, search.context.root, depth, 0, -INFINITY, INFINITY)


class CompiledPVS(CompiledSearch):
    """One agent's `pvs`, with the table and the history that it keeps from move to move."""

    def __init__(self, adapter: Adapter, table: Table, ordering: Ordering, use: Switches) -> None:
        self._search = Search(table=table, ordering=ordering, use=use)
        self._search_root = compiled(search_root)
        super().__init__(self._search.context, adapter)

    def begin_move(self, seat: int) -> None:
        search, adapter = self._search, self.adapter
        if isinstance(adapter, OwnScaleAdapter):
            search.callback = id(adapter.callback) if adapter.callback else 0
            if adapter.rules.margin and not search.margin:
                search.margin = float_margin(adapter.game, adapter.evaluate, seat)
        search.table.age = (search.table.age + 1) % 256
        search.table_hits = search.quiescence_nodes = search.selective_depth = 0

    def search_to(self, turn: arena.Turn, depth: int) -> SearchResult:
        search, stats = self._search, turn.stats
        try:
            with self.within_budget(turn):
                score = self._search_root(search, depth)
        finally:
            stats.table_hits, stats.quiescence_nodes = search.table_hits, search.quiescence_nodes
            stats.selective_depth = search.selective_depth
        return self.result(turn.state, score)
