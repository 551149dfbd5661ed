"""Monte Carlo tree search on a kernel: the algorithm of `arena_agents.mcts`, for two seats.

The tree holds no states. Each simulation plays its way down from the root, which costs less than
the memory would. A node's children lie side by side, in a random order.
"""

import math
from contextlib import suppress
from typing import Any

import arena
from arena.kernel import (
    ONGOING,
    SEAT,
    Array,
    KernelGame,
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
from arena_agents.compiled.context import Walk, Walker, is_drawn_by_repetition, tick

MAX_NODES = 1 << 21
"""A full tree stops growing, and its leaves go on collecting playouts."""
SIMULATIONS_BETWEEN_POLLS = 8
OPEN, NEVER = -1, -1e30


class Node(Struct):
    """Values are for the seat that played `move`."""

    move: int
    first_child: int
    children: int
    visits: int
    ends_in: int
    """`OPEN`, or the plies to the end once the value is proven."""
    value: float
    """The mean payoff so far, or the proven one."""
    doubt: float
    """One over the root of the visits; 0 for a proven value."""
    seat: int


class Search(Struct):
    walk: Walk
    tree: Array[Node]
    size: int
    trail: Words
    """The nodes of this simulation, by ply."""
    exploration: float
    top: int
    spread: int
    """The largest payoff seen so far, which scales the exploration."""
    seed: int
    max_depth: int
    max_plies: int
    depth: int


def random_word(search: Search) -> int:
    search.seed += 0x9E3779B97F4A7C15
    return mix(search.seed)


def expand(search: Search, node: Node, state: Words) -> None:
    """Add a child for each move, shuffled as they are added."""
    moves = offset(state, search.walk.rules.words)
    count, children = search.walk.rules.moves(state, moves), offset(search.tree, search.size)
    for index in range(count):
        other = shift_right(random_word(search), 32) * (index + 1) >> 32
        child = children[index]
        child.children = child.visits = 0
        child.ends_in, child.value, child.seat = OPEN, 0.0, state[SEAT]
        child.move = children[other].move
        children[other].move = moves[index]
    node.first_child, node.children = search.size, count
    search.size += count


def select(search: Search, node: Node, visits: int) -> int:
    """An untried child, or else the one with the highest upper confidence bound."""
    children = offset(search.tree, node.first_child)
    if children[node.children - 1].visits == 0:
        index = 0
        while children[index].visits:
            index += 1
        return node.first_child + index
    bonus = search.exploration * max(search.spread, 1) * math.sqrt(math.log(visits))
    best, best_bound = 0, NEVER
    for index in range(node.children):
        child = children[index]
        bound = child.value + bonus * child.doubt
        if child.ends_in != OPEN and child.value <= -search.top:
            bound = NEVER
        if bound > best_bound:
            best, best_bound = index, bound
    return node.first_child + best


def haste(node: Node) -> int:
    """Among equal proven payoffs, the winner hurries and the loser delays."""
    return -node.ends_in if node.value > 0 else node.ends_in


def best_proven(search: Search, node: Node) -> int:
    """The best of a node's proven children, or 0 if it has none."""
    best = 0
    for index in range(node.first_child, node.first_child + node.children):
        child, rival = search.tree[index], search.tree[best]
        if child.ends_in != OPEN and (
            not best
            or child.value > rival.value
            or (child.value == rival.value and haste(child) > haste(rival))
        ):
            best = index
    return best


def prove(search: Search, node: Node) -> bool:
    """Settle a node whose mover can win outright, or whose every move is settled."""
    best = search.tree[best_proven(search, node)]
    if best.value < search.top:
        for index in range(node.first_child, node.first_child + node.children):
            if search.tree[index].ends_in == OPEN:
                return False
    node.value = best.value if best.seat == node.seat else -best.value
    node.ends_in, node.doubt = best.ends_in + 1, 0.0
    return True


def simulate(search: Search) -> None:
    """Walk down to a new node, play on at random, and credit the result to the trail."""
    walk, rules, tree, trail = search.walk, search.walk.rules, search.tree, search.trail
    state, node, ply = walk.root, tree[0], 0
    while node.ends_in == OPEN and ply < search.max_depth and (node.visits or not ply):
        if not node.children:
            if search.size + rules.max_moves > MAX_NODES:
                break
            expand(search, node, state)
        ply += 1
        trail[ply] = select(search, node, node.visits)
        node, child = tree[trail[ply]], offset(state, rules.words)
        rules.play(state, node.move, child)
        state = child
        drawn = rules.repetitions != 0 and is_drawn_by_repetition(walk, state, ply)
        if not node.visits:
            outcome = 0 if drawn else rules.outcome(state)
            if outcome != ONGOING:
                node.value = outcome if state[SEAT] == node.seat else -outcome
                node.ends_in, node.doubt = 0, 0.0
    search.depth = max(search.depth, ply)

    proving = node.ends_in != OPEN
    if proving:
        payoff = int(-node.value if node.seat else node.value)
    else:
        known, seed = walk.earlier + ply, random_word(search)
        payoff = rules.playout(state, walk.keys, known, search.max_plies, seed)
    search.spread = max(search.spread, abs(payoff))
    for step in range(ply, -1, -1):
        node = tree[trail[step]]
        node.visits += 1
        if node.ends_in == OPEN:
            share = 1 / node.visits
            node.value += ((-payoff if node.seat else payoff) - node.value) * share
            node.doubt = math.sqrt(share)
            proving = proving and prove(search, node)


def grow(search: Search) -> None:
    walk, root = search.walk, search.tree[0]
    root.children = root.visits = search.spread = search.depth = 0
    root.ends_in, root.value, root.seat, search.size = OPEN, 0.0, walk.root[SEAT], 1
    walk.keys[walk.earlier] = walk.rules.key(walk.root)
    while root.ends_in == OPEN and tick(walk):
        simulate(search)


def best_child(search: Search, parent: int) -> int:
    """The most visited open child, unless a proven one is worth more; 0 if none was tried."""
    tree, node = search.tree, search.tree[parent]
    favourite, visits, proven = 0, 0, best_proven(search, node)
    for index in range(node.first_child, node.first_child + node.children):
        child = tree[index]
        ties = child.visits == visits and visits > 0 and child.value > tree[favourite].value
        if child.ends_in == OPEN and (child.visits > visits or ties):
            favourite, visits = index, child.visits
    if not (proven and favourite):
        return proven or favourite
    # A tie goes to a proven win, but any hope comes before a proven loss.
    is_lost = tree[proven].value <= -search.top
    return favourite if is_lost or tree[favourite].value > tree[proven].value else proven


def run(search: Search) -> None:
    """Grow the tree until the budget is spent, and leave its best line in `trail`."""
    grow(search)
    ply = 0
    while ply == 0 or search.trail[ply]:
        search.trail[ply + 1] = best_child(search, search.trail[ply])
        ply += 1


class Grower(Walker):
    """Grows a new tree for each move, in memory that it keeps."""

    def __init__(self, game: KernelGame, exploration: float) -> None:
        self._run = compiled(run)
        self._search = Search(
            tree=allocate(Node, MAX_NODES),
            trail=allocate(int, MAX_PLY + 2),
            exploration=exploration,
            top=int(game.payoff_range[1]),
            max_plies=game.max_plies,
        )
        super().__init__(self._search.walk, KernelAdapter(game), MAX_PLY + game.max_plies)

    def choose(self, turn: arena.Turn) -> Any:
        search, stats = self._search, turn.stats
        search.seed = turn.rng.getrandbits(63)
        search.max_depth = min(turn.budget.depth or MAX_PLY, MAX_PLY)
        with suppress(arena.OutOfBudget), self.spending(turn, SIMULATIONS_BETWEEN_POLLS):
            self._run(search)
        path: list[Node] = []
        while index := search.trail[len(path) + 1]:
            path.append(search.tree[index])
        stats.depth = search.depth
        if not path:
            return turn.rng.choice(turn.moves)
        stats.pv, stats.value = [node.move for node in path], path[0].value
        if search.tree[0].ends_in != OPEN:
            stats.ends_in = search.tree[0].ends_in
        return path[0].move
