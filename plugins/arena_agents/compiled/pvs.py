"""Principal-variation search (Marsland and Campbell, 1982), with a switch on each enhancement."""

import arena
from arena.kernel import (
    MAX_SCORE,
    ONGOING,
    REVERSIBLE,
    SEAT,
    Struct,
    Words,
    compiled,
    ending,
    highest_bit,
    offset,
)
from arena_agents.compiled import MAX_PLY
from arena_agents.compiled.adapters import Adapter
from arena_agents.compiled.context import (
    INFINITY,
    Walk,
    Walker,
    clear_path,
    extend_path,
    is_cycle,
    tick,
)
from arena_agents.compiled.ordering import (
    LOSING,
    QUIET,
    Ordering,
    draw_next,
    index_on,
    kind_on,
    reward,
    ticket,
)
from arena_agents.compiled.transposition import (
    EXACT,
    EXHAUSTIVE,
    LOWER,
    NO_MOVE,
    UPPER,
    Table,
    bound_in,
    depth_in,
    move_in,
    pack,
    probe,
    score_in,
    store,
)
from arena_agents.deepening import Finding

FUTILE_DEPTH = 3
"""Within this many plies of the horizon, a position far outside the window is given up."""
UNREDUCED_MOVES = 3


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
    walk: Walk
    table: Table
    ordering: Ordering
    use: Switches
    depth: int
    skipped_to: int
    """The ply that a null move has just led to. Two in a row would search nothing."""
    path_draws: int
    """Draws that depend on the way to a position, and so are not that position's value."""
    table_hits: int
    quiescence_nodes: int
    selective_depth: int


def ended(search: Search, state: Words, ply: int) -> int:
    """Visit a node. Return its score if the game or the search ends here, or else `ONGOING`."""
    walk = search.walk
    clear_path(walk, ply)
    if not tick(walk):
        return 0
    search.selective_depth = max(search.selective_depth, ply)
    payoff = walk.rules.outcome(state)
    if payoff != ONGOING:
        walk.leaves += 1
        search.path_draws += payoff == 0 and state[REVERSIBLE] > 0
        return ending(payoff, ply)
    if walk.rules.repetitions and is_cycle(walk, state, ply):
        walk.leaves += 1
        walk.guesses += 1
        search.path_draws += 1
        return 0
    return guess(walk, state) if ply >= MAX_PLY else ONGOING


def guess(walk: Walk, state: Words) -> int:
    walk.leaves += 1
    walk.guesses += 1
    return walk.rules.evaluate(state)


def quiesce(search: Search, state: Words, ply: int, alpha: int, beta: int) -> int:
    """Follow noisy moves from an unfinished position until the evaluation can be trusted."""
    walk, rules = search.walk, search.walk.rules
    moves, best = offset(state, rules.words), -INFINITY
    forced, nodes = rules.is_forced(state), walk.nodes
    if forced:
        count = rules.moves(state, moves)
    else:
        best = rules.evaluate(state)
        count = 0 if best >= beta else rules.noisy_moves(state, moves)
    tickets, child = offset(moves, count), offset(moves, 2 * count)
    for index in range(count):
        tickets[index] = ticket(search.ordering, rules, state, ply, moves[index], index)
    for drawn in range(count):
        alpha = max(alpha, best)
        next_up = draw_next(tickets, drawn, count)
        if kind_on(next_up) == LOSING and not forced:
            break
        rules.play(state, moves[index_on(next_up)], child)
        sign = 1 if child[SEAT] == state[SEAT] else -1
        score = ended(search, child, ply + 1)
        if walk.stopped:
            return 0
        search.quiescence_nodes += 1
        if score == ONGOING:
            low, high = window(alpha, beta, sign)
            score = quiesce(search, child, ply + 1, low, high)
        best = max(best, sign * score)
        if best >= beta:
            walk.cutoffs += 1
            break
        if best > alpha:
            extend_path(walk, ply, moves[index_on(next_up)])
    walk.guesses += 1
    walk.leaves += walk.nodes == nodes
    return best


def window(alpha: int, beta: int, sign: int) -> tuple[int, int]:
    """The window for a child, whose mover is the same seat or the other."""
    return (alpha, beta) if sign > 0 else (-beta, -alpha)


def settles(data: int, depth: int, ply: int, alpha: int, beta: int) -> bool:
    """Whether an entry shows that the score lies outside the window."""
    score = score_in(data, ply)
    needed = LOWER if score >= beta else UPPER if score <= alpha else 0
    return depth_in(data) >= depth and bound_in(data) & needed != 0


def reduction(depth: int, drawn: int, on_path: bool) -> int:
    """The plies to take off a late quiet move: about the product of two logarithms."""
    if depth < 3 or drawn < UNREDUCED_MOVES:
        return 0
    plies = 1 + highest_bit(depth) * highest_bit(drawn) // 4 - on_path
    return min(plies, depth - 2)


def pvs(search: Search, state: Words, depth: int, ply: int, alpha: int, beta: int) -> int:
    walk, rules, use = search.walk, search.walk.rules, search.use
    score = ended(search, state, ply)
    if score != ONGOING:
        return score
    forced, on_path = rules.is_forced(state), beta - alpha > 1
    if forced and use.extensions and 0 < ply < 2 * search.depth:
        depth += 1
    if depth <= 0:
        return quiesce(search, state, ply, alpha, beta) if use.quiescence else guess(walk, state)

    # Ask the table. On the principal variation it only suggests a move, so the path stays whole.
    guesses, path_draws = walk.guesses, search.path_draws
    key = rules.key(state) if use.table else 0
    data = probe(search.table, key) if use.table else 0
    search.table_hits += data != 0
    if not (on_path and use.scout) and settles(data, depth, ply, alpha, beta):
        walk.guesses += depth_in(data) != EXHAUSTIVE
        return score_in(data, ply)

    # Give up on a position so good that the opponent will avoid it, even after a free move.
    moves, ceiling = offset(state, rules.words), INFINITY
    if rules.margin and not (on_path or forced) and abs(beta) < MAX_SCORE:
        static = rules.evaluate(state)
        if use.futility and depth <= FUTILE_DEPTH:
            if static - rules.margin * depth >= beta:
                return guess(walk, state)
            ceiling = static + rules.margin * (depth + 1)
        may_skip = use.null_move and depth >= 2 and static >= beta and search.skipped_to != ply
        if may_skip and rules.skip(state, moves):
            outer, search.skipped_to = search.skipped_to, ply + 1
            score = -pvs(search, moves, depth - 3 - depth // 4, ply + 1, -beta, 1 - beta)
            search.skipped_to = outer
            if score >= beta:
                walk.guesses += 1
                walk.cutoffs += not walk.stopped
                return min(score, MAX_SCORE - 1)

    count = rules.moves(state, moves)
    tickets, child = offset(moves, count), offset(moves, 2 * count)
    first = move_in(data) if use.table_ordering else NO_MOVE
    first = first if first < min(count, NO_MOVE) else -1
    best, best_index, bound = -INFINITY, move_in(data), UPPER
    for drawn in range(count):
        next_up = next_ticket(search, state, ply, moves, count, first, drawn)
        move, kind = moves[index_on(next_up)], kind_on(next_up)
        rules.play(state, move, child)
        sign = 1 if child[SEAT] == state[SEAT] else -1

        # A late quiet move that forces nothing is searched less deeply, or not at all.
        cut = 0
        if kind <= QUIET and not forced and best > -MAX_SCORE and not rules.is_forced(child):
            if ceiling <= alpha and kind == QUIET:
                walk.guesses += 1
                best = max(best, ceiling)
                continue
            if use.reductions and rules.reduce:
                cut = reduction(depth, drawn, on_path)

        # Scout with an empty window, and search in full only a move that then looks better.
        score = alpha + 1
        if cut:
            low, high = window(alpha, alpha + 1, sign)
            score = sign * pvs(search, child, depth - 1 - cut, ply + 1, low, high)
        scouts = use.scout and on_path and drawn > 0
        if score > alpha and scouts:
            low, high = window(alpha, alpha + 1, sign)
            score = sign * pvs(search, child, depth - 1, ply + 1, low, high)
        if score > alpha and not (scouts and score >= beta):
            low, high = window(alpha, beta, sign)
            score = sign * pvs(search, child, depth - 1, ply + 1, low, high)
        if walk.stopped:
            return 0

        best = max(best, score)
        if score >= beta:
            walk.cutoffs += 1
            best_index, bound = index_on(next_up), LOWER
            if kind == QUIET:
                reward(search.ordering, state, ply, depth, moves, tickets, drawn)
            break
        if score > alpha:
            alpha, best_index, bound = score, index_on(next_up), EXACT
            extend_path(walk, ply, move)

    if use.table:
        if best == 0 and search.path_draws != path_draws:
            depth = 0
        elif walk.guesses == guesses and search.path_draws == path_draws:
            depth = EXHAUSTIVE
        store(search.table, key, pack(best, ply, depth, bound, best_index))
    return best


def next_ticket(
    search: Search, state: Words, ply: int, moves: Words, count: int, first: int, drawn: int
) -> int:
    """The table's move comes `first`, and the others are ranked only if it makes no cutoff."""
    rules, tickets = search.walk.rules, offset(moves, count)
    if drawn == 0 and first >= 0:
        tickets[0] = ticket(search.ordering, rules, state, ply, moves[first], first)
        return tickets[0]
    if drawn == (first >= 0):
        place = drawn
        for index in range(count):
            if index != first:
                tickets[place] = ticket(search.ordering, rules, state, ply, moves[index], index)
                place += 1
    return draw_next(tickets, drawn, count)


def search_root(search: Search, depth: int) -> int:
    search.depth, search.skipped_to = depth, -1
    return pvs(search, search.walk.root, depth, 0, -INFINITY, INFINITY)


class Engine(Walker):
    """One agent's `pvs`, with the table and the history that it keeps from move to move."""

    def __init__(self, adapter: Adapter, table: Table, ordering: Ordering, use: Switches) -> None:
        self._search = Search(table=table, ordering=ordering, use=use)
        self._search_root = compiled(search_root)
        super().__init__(self._search.walk, adapter)

    def begin_move(self) -> None:
        search = self._search
        search.table.age = (search.table.age + 1) % 256
        search.table_hits = search.quiescence_nodes = search.selective_depth = 0

    def search_to(self, turn: arena.Turn, depth: int) -> Finding:
        search, stats = self._search, turn.stats
        try:
            with self.spending(turn):
                score = self._search_root(search, depth)
        finally:
            stats.table_hits, stats.quiescence_nodes = search.table_hits, search.quiescence_nodes
            stats.selective_depth = search.selective_depth
        return self.finding(turn.state, score)
