"""Monte Carlo tree search on a kernel: the algorithm of `mcts/mcts.py`, for two seats.

The tree holds no states. Each simulation plays its way down from the root, which costs less than
the memory would. A node's children lie side by side, in a random order.
"""

import math
from contextlib import suppress
from time import perf_counter
from typing import Any

import arena
from arena.kernel import (
    ONGOING,
    SEAT,
    Array,
    KernelGame,
    Rules,
    Struct,
    Words,
    allocate,
    compiled,
    mix,
    offset,
    shift_right,
)
from arena_agents.compiled import MAX_PLY
from arena_agents.compiled.adapters import KernelAdapter
from arena_agents.compiled.context import (
    CompiledSearch,
    Poll,
    SearchContext,
    is_drawn_by_repetition,
    poller,
    tick,
)

MAX_NODES = 1 << 21
"""A full tree stops growing, and its leaves go on collecting playouts."""
SIMULATIONS_BETWEEN_POLLS, SHORT_SIMULATIONS_BETWEEN_POLLS = 8, 32
SHORT_SIMULATION = 5e-6
"""In seconds. A poll takes nearly one microsecond."""
OPEN, NEVER = -1, -1e30


class Node(Struct):
    """A node of the tree. Its values are for the seat that played `move`."""

    move: int
    first_child: int
    children: int
    visits: int
    ends_in: int
    """`OPEN`, or the plies to the end once the value is proven."""
    value: float
    """The mean payoff so far, or the proven one."""
    exploration_term: float
    """The node's factor in UCB1's exploration term: 1 / sqrt(visits), or 0 once it is proven."""
    seat: int


class Search(Struct):
    context: SearchContext
    tree: Array[Node]
    size: int
    path: Words
    """The nodes of this simulation, by ply."""
    exploration: float
    max_payoff: int
    spread: int
    """The largest payoff seen so far, which scales the exploration."""
    seed: int
    max_depth: int
    max_plies: int
    has_playout: bool
    """Whether the kernel has a `playout`. A `BoardGame` compiles sooner without one."""
    depth: int


def random_word(search: Search) -> int:
    search.seed += 0x9E3779B97F4A7C15
    return mix(search.seed)


def expand(search: Search, node: Node, state: Words) -> None:
    """Add a child for each move, shuffled as they are added."""
    moves = offset(state, search.context.rules.words)
    count, children = search.context.rules.moves(state, moves), offset(search.tree, search.size)
    for index in range(count):
        other = shift_right(random_word(search), 32) * (index + 1) >> 32
        child = children[index]
        child.children = child.visits = 0
        child.ends_in, child.value, child.seat = OPEN, 0.0, state[SEAT]
        child.move = children[other].move
        children[other].move = moves[index]
    node.first_child, node.children = search.size, count
    search.size += count


def select(search: Search, node: Node) -> int:
    """An untried child, or else the one with the highest upper confidence bound."""
    children = offset(search.tree, node.first_child)
    if children[node.children - 1].visits == 0:
        index = 0
        while children[index].visits:
            index += 1
        return node.first_child + index
    bonus = search.exploration * max(search.spread, 1) * math.sqrt(math.log(node.visits))
    best, best_bound = 0, NEVER
    for index in range(node.children):
        child = children[index]
        bound = child.value + bonus * child.exploration_term
        if child.ends_in != OPEN and child.value <= -search.max_payoff:
            bound = NEVER
        if bound > best_bound:
            best, best_bound = index, bound
    return node.first_child + best


def distance_rank(node: Node) -> int:
    """Breaks a tie between proven payoffs: the quickest win or slowest loss ranks highest."""
    return -node.ends_in if node.value > 0 else node.ends_in


def best_proven(search: Search, node: Node) -> int:
    """The best of a node's proven children, or 0 if it has none."""
    best = 0
    for index in range(node.first_child, node.first_child + node.children):
        child, rival = search.tree[index], search.tree[best]
        if child.ends_in != OPEN and (
            not best
            or child.value > rival.value
            or (child.value == rival.value and distance_rank(child) > distance_rank(rival))
        ):
            best = index
    return best


def prove(search: Search, node: Node) -> bool:
    """Mark a node as proven if its mover has a proven win, or if every move is proven."""
    best = search.tree[best_proven(search, node)]
    if best.value < search.max_payoff:
        for index in range(node.first_child, node.first_child + node.children):
            if search.tree[index].ends_in == OPEN:
                return False
    node.value = best.value if best.seat == node.seat else -best.value
    node.ends_in, node.exploration_term = best.ends_in + 1, 0.0
    return True


def playout(rules: Rules, start: Words, plies: int, seed: int) -> int:
    """As a kernel's own, where no position repeats. It uses the memory after `start`."""
    state, child = start, offset(start, rules.words)
    spare, moves = offset(child, rules.words), offset(child, 2 * rules.words)
    for _ in range(plies):
        count = rules.moves(state, moves)
        if not count:
            payoff = rules.outcome(state)
            return -payoff if state[SEAT] else payoff
        seed = seed * 6364136223846793005 + 1442695040888963407
        rules.play(state, moves[shift_right(seed, 32) * count >> 32], child)
        state, child, spare = child, spare, child
    return 0


def simulate(search: Search) -> None:
    """One simulation: selection, expansion, a random playout and backpropagation."""
    context, rules, tree, path = search.context, search.context.rules, search.tree, search.path
    state, node, ply = context.root, tree[0], 0
    while node.ends_in == OPEN and ply < search.max_depth and (node.visits or not ply):
        if not node.children:
            if search.size + rules.max_moves > MAX_NODES:
                break
            expand(search, node, state)
        ply += 1
        path[ply] = select(search, node)
        node, child = tree[path[ply]], offset(state, rules.words)
        rules.play(state, node.move, child)
        state = child
        drawn = rules.repetitions != 0 and is_drawn_by_repetition(context, state, ply)
        if not node.visits:
            outcome = 0 if drawn else rules.outcome(state)
            if outcome != ONGOING:
                node.value = outcome if state[SEAT] == node.seat else -outcome
                node.ends_in, node.exploration_term = 0, 0.0
    search.depth = max(search.depth, ply)

    proving = node.ends_in != OPEN
    if proving:
        payoff = int(-node.value if node.seat else node.value)
    elif not search.has_playout:
        payoff = playout(rules, state, search.max_plies, random_word(search))
    else:
        known, seed = context.earlier + ply, random_word(search)
        payoff = rules.playout(state, context.keys, known, search.max_plies, seed)
    search.spread = max(search.spread, abs(payoff))
    for step in range(ply, -1, -1):
        node = tree[path[step]]
        node.visits += 1
        if node.ends_in == OPEN:
            share = 1 / node.visits
            node.value += ((-payoff if node.seat else payoff) - node.value) * share
            node.exploration_term = math.sqrt(share)
            proving = proving and prove(search, node)


def grow(search: Search) -> None:
    context, root = search.context, search.tree[0]
    root.children = root.visits = search.spread = search.depth = 0
    root.ends_in, root.value, root.seat, search.size = OPEN, 0.0, context.root[SEAT], 1
    context.keys[context.earlier] = context.rules.key(context.root)
    while root.ends_in == OPEN and tick(context):
        simulate(search)


def best_child(search: Search, parent: int) -> int:
    """The most visited unproven child, unless a proven one is worth more; 0 if none was tried."""
    tree, node = search.tree, search.tree[parent]
    most_visited, visits, proven = 0, 0, best_proven(search, node)
    for index in range(node.first_child, node.first_child + node.children):
        child = tree[index]
        ties = child.visits == visits and visits > 0 and child.value > tree[most_visited].value
        if child.ends_in == OPEN and (child.visits > visits or ties):
            most_visited, visits = index, child.visits
    if not (proven and most_visited):
        return proven or most_visited
    # A proven move wins a tie, but any unproven move is preferred to a proven loss.
    is_lost = tree[proven].value <= -search.max_payoff
    return most_visited if is_lost or tree[most_visited].value > tree[proven].value else proven


def run(search: Search) -> None:
    """Grow the tree until the budget is spent, and leave its best line in `path`."""
    grow(search)
    ply = 0
    while ply == 0 or search.path[ply]:
        search.path[ply + 1] = best_child(search, search.path[ply])
        ply += 1


def simulation_poller(turn: arena.Turn) -> Poll:
    """Polls less often as long as the simulations have been short."""
    often = poller(turn, SIMULATIONS_BETWEEN_POLLS)
    seldom, began = poller(turn, SHORT_SIMULATIONS_BETWEEN_POLLS), perf_counter()

    def poll(simulations: int, _: int) -> int:
        are_short = perf_counter() - began < simulations * SHORT_SIMULATION
        return (seldom if are_short else often)(simulations, 0)

    return poll


class CompiledMCTS(CompiledSearch):
    """Runs the compiled MCTS. Each move gets a new tree, in the same memory."""

    def __init__(self, game: KernelGame) -> None:
        self._run = compiled(run)
        self._search = Search(
            tree=allocate(Node, MAX_NODES),
            path=allocate(int, MAX_PLY + 2),
            max_payoff=int(game.payoff_range[1]),
            max_plies=game.max_plies,
            has_playout=isinstance(game, KernelGame),
        )
        super().__init__(self._search.context, KernelAdapter(game), MAX_PLY + 2 + game.max_plies)

    def choose(self, turn: arena.Turn, exploration: float) -> Any:
        search, stats = self._search, turn.stats
        search.seed, search.exploration = turn.rng.getrandbits(63), exploration
        search.max_depth = min(turn.budget.depth or MAX_PLY, MAX_PLY)
        with suppress(arena.OutOfBudget), self.within_budget(turn, simulation_poller(turn)):
            self._run(search)
        line: list[Node] = []
        while index := search.path[len(line) + 1]:
            line.append(search.tree[index])
        stats.depth = search.depth
        if not line:
            return turn.rng.choice(turn.moves)
        stats.pv = self.adapter.decode(turn.state, [node.move for node in line])
        stats.value = line[0].value
        if search.tree[0].ends_in != OPEN:
            stats.ends_in = search.tree[0].ends_in
        return stats.pv[0]
