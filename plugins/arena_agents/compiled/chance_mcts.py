"""Monte Carlo tree search on a chance kernel: `mcts/mcts.py`, draw for draw.

The tree holds no states. Each simulation plays its way down from the root. A node's children lie
side by side: a seat's in the order in which they are tried, and chance's in the game's order.
"""

import math
from contextlib import suppress
from ctypes import memmove
from typing import Any

import arena
from arena import CHANCE
from arena.kernel import (
    SEAT,
    Array,
    ChanceRules,
    KernelForm,
    Struct,
    Words,
    allocate,
    compiled,
    offset,
)
from arena_agents.compiled.context import SearchContext, poller, tick
from arena_agents.compiled.mcts import MAX_NODES, OPEN, SIMULATIONS_BETWEEN_POLLS
from arena_agents.compiled.twister import as_twister, below, shuffle, weighted

ROOT = NONE = 0
"""The root is nobody's child, so its index also stands for no child."""


class Node(Struct):
    move: int
    index: int
    """The move's place among the legal ones."""
    weight: int
    """Its likelihood, if it is an outcome of chance."""
    parent: int
    mover: int
    first_child: int
    children: int
    visits: int
    first_visit: int
    """The number of the simulation that first came here."""
    ends_in: int
    """`OPEN`, or the plies to the end once the value is proven."""


class Search(Struct):
    context: SearchContext
    rules: ChanceRules
    twister: Words
    tree: Array[Node]
    size: int
    totals: Array[float]
    """For each node and seat: the sum of the payoffs so far, or else the proven payoff."""
    payoffs: Array[float]
    """Those of this simulation."""
    players: int
    low: float
    high: float
    """With `low`, the game's payoff range."""
    lowest_seen: float
    highest_seen: float
    exploration: float
    max_depth: int
    max_plies: int
    depth: int
    state: Words
    spare: Words
    """Room for the next state."""
    moves: Words
    weights: Words


def totals_of(search: Search, node: int) -> Array[float]:
    return offset(search.totals, node * search.players)


def value(search: Search, node: int, seat: int) -> float:
    total = totals_of(search, node)[seat]
    return total / search.tree[node].visits if search.tree[node].ends_in == OPEN else total


def advance(search: Search, move: int) -> None:
    search.rules.play(search.state, move, search.spare)
    search.state, search.spare = search.spare, search.state


def add_node(search: Search, parent: int) -> None:
    node = search.tree[search.size]
    node.parent, node.ends_in, node.children, node.visits = parent, OPEN, 0, 0
    for seat in range(search.players):
        totals_of(search, search.size)[seat] = 0.0
    search.size += 1


def expand(search: Search, parent: int) -> None:
    node, order = search.tree[parent], search.weights
    count = search.rules.moves(search.state, search.moves)
    node.mover, node.first_child, node.children = search.state[SEAT], search.size, count
    for index in range(count):
        order[index] = index
    if node.mover != CHANCE:
        shuffle(search.twister, order, count)
    for place in range(count):
        child = search.tree[search.size]
        child.index = place if node.mover == CHANCE else order[count - 1 - place]
        child.move = search.moves[child.index]
        if node.mover == CHANCE:
            child.weight = search.rules.weight(search.state, child.move)
        add_node(search, parent)


def draw_outcome(search: Search, node: Node) -> int:
    """One of a chance node's children, by their weights."""
    total = 0
    for place in range(node.children):
        search.weights[place] = search.tree[node.first_child + place].weight
        total += search.weights[place]
    return node.first_child + weighted(search.twister, search.weights, node.children, total)


def select(search: Search, node: Node) -> int:
    """An untried child, or else the one with the highest upper confidence bound."""
    best = node.first_child
    if not search.tree[best + node.children - 1].visits:
        while search.tree[best].visits:
            best += 1
        return best
    half_spread = (search.highest_seen - search.lowest_seen) / 2 or 1.0
    bonus = search.exploration * half_spread * math.sqrt(math.log(node.visits))
    best_bound = -math.inf
    for child in range(node.first_child, node.first_child + node.children):
        bound = value(search, child, node.mover)
        if search.tree[child].ends_in == OPEN:
            bound += bonus / math.sqrt(search.tree[child].visits)
        elif bound <= search.low:
            continue
        if bound > best_bound:
            best, best_bound = child, bound
    return best


def playout(search: Search) -> None:
    """Set `payoffs` to those after random play, or to the evaluation if play outlasts its cap."""
    rules, moves = search.rules, search.moves
    for _ in range(search.max_plies):
        state = search.state
        if rules.is_over(state):
            for seat in range(search.players):
                search.payoffs[seat] = rules.payoff(state, seat)
            return
        count = rules.moves(state, moves)
        if state[SEAT] == CHANCE:
            total = rules.weigh(state, moves, count, search.weights)
            index = weighted(search.twister, search.weights, count, total)
        else:
            index = below(search.twister, count)
        advance(search, moves[index])
    for seat in range(search.players):
        search.payoffs[seat] = rules.evaluate(search.state, seat)


def best_proven(search: Search, node: Node) -> int:
    """The proven child with the best payoff, then the quickest win or slowest loss; or `NONE`."""
    best, best_payoff, best_rank = NONE, -math.inf, 0
    for child in range(node.first_child, node.first_child + node.children):
        ends_in = search.tree[child].ends_in
        if ends_in != OPEN:
            payoff = totals_of(search, child)[node.mover]
            rank = -ends_in if payoff > (search.low + search.high) / 2 else ends_in
            if payoff > best_payoff or (payoff == best_payoff and rank > best_rank):
                best, best_payoff, best_rank = child, payoff, rank
    return best


def expectation(search: Search, node: Node, seat: int) -> float:
    """The mean of the proven children. A payoff that they all give is kept free of rounding."""
    first = totals_of(search, node.first_child)[seat]
    gained, total, is_uniform = 0.0, 0, True
    for child in range(node.first_child, node.first_child + node.children):
        payoff, weight = totals_of(search, child)[seat], search.tree[child].weight
        gained, total = gained + weight * payoff, total + weight
        is_uniform &= payoff == first
    return first if is_uniform else gained / total


def prove(search: Search, parent: int) -> None:
    """Mark a node as proven if its mover has a proven win, or if every move is proven."""
    node, proof, unproven, longest = search.tree[parent], totals_of(search, parent), 0, 0
    for child in range(node.first_child, node.first_child + node.children):
        unproven += search.tree[child].ends_in == OPEN
        longest = max(longest, search.tree[child].ends_in)
    if node.mover == CHANCE:
        if not unproven:
            for seat in range(search.players):
                proof[seat] = expectation(search, node, seat)
            node.ends_in = longest + 1
        return
    best = best_proven(search, node)
    if not unproven or totals_of(search, best)[node.mover] >= search.high:
        for seat in range(search.players):
            proof[seat] = totals_of(search, best)[seat]
        node.ends_in = search.tree[best].ends_in + 1


def descend(search: Search) -> int:
    """Selection and expansion. Return the leaf, whose position is then `state`."""
    tree, rules, at, ply = search.tree, search.rules, ROOT, 0
    for word in range(rules.words):
        search.state[word] = search.context.root[word]
    while tree[at].ends_in == OPEN and ply < search.max_depth and (tree[at].visits or not ply):
        if not tree[at].children:
            if search.size + rules.max_moves > MAX_NODES:
                break
            expand(search, at)
        node = tree[at]
        at = draw_outcome(search, node) if node.mover == CHANCE else select(search, node)
        advance(search, tree[at].move)
        ply += 1
    search.depth = max(search.depth, ply)
    if not tree[at].visits:
        tree[at].first_visit = tree[ROOT].visits
        if rules.is_over(search.state):
            tree[at].ends_in = 0
            for seat in range(search.players):
                totals_of(search, at)[seat] = rules.payoff(search.state, seat)
    return at


def simulate(search: Search) -> None:
    """One simulation: selection, expansion, a random playout and backpropagation."""
    tree, payoffs, at = search.tree, search.payoffs, descend(search)
    if tree[at].ends_in == OPEN:
        playout(search)
    for seat in range(search.players):
        if tree[at].ends_in != OPEN:
            payoffs[seat] = totals_of(search, at)[seat]
        search.lowest_seen = min(search.lowest_seen, payoffs[seat])
        search.highest_seen = max(search.highest_seen, payoffs[seat])
    while at >= ROOT:
        node = tree[at]
        node.visits += 1
        if node.ends_in == OPEN:
            for seat in range(search.players):
                totals_of(search, at)[seat] += payoffs[seat]
        elif at != ROOT:
            prove(search, node.parent)
        at = node.parent


def best_child(search: Search, node: Node) -> int:
    """The most visited unproven child, unless a proven one is worth more; or `NONE`."""
    tree, most_visited, visits, tie_break = search.tree, NONE, 1, -math.inf
    for child in range(node.first_child, node.first_child + node.children):
        if tree[child].visits >= visits and (node.mover == CHANCE or tree[child].ends_in == OPEN):
            if node.mover == CHANCE:
                rank = -float(tree[child].first_visit)
            else:
                rank = value(search, child, node.mover)
            if tree[child].visits > visits or rank > tie_break:
                most_visited, visits, tie_break = child, tree[child].visits, rank
    proven = NONE if node.mover == CHANCE else best_proven(search, node)
    if not (proven and most_visited):
        return proven or most_visited
    # A proven move wins a tie, but any unproven move is preferred to a proven loss.
    payoff = value(search, proven, node.mover)
    return most_visited if payoff <= search.low or tie_break > payoff else proven


def run(search: Search) -> None:
    """Grow the tree until the budget is spent. Then make each `first_child` the best child."""
    search.size = search.depth = 0
    search.lowest_seen, search.highest_seen = math.inf, -math.inf
    add_node(search, ROOT - 1)
    while search.tree[ROOT].ends_in == OPEN and tick(search.context):
        simulate(search)
    node = search.tree[ROOT]
    while node.children:
        node.first_child = best_child(search, node)
        node = search.tree[node.first_child]


class CompiledChanceMCTS:
    """Runs the compiled search. Each move gets a new tree, in the same memory."""

    def __init__(self, game: arena.Game[Any, Any], form: KernelForm) -> None:
        self.game, rules, self._run = game, form.rules, compiled(run)
        self._search = Search(
            rules=rules,
            tree=allocate(Node, MAX_NODES),
            totals=allocate(float, MAX_NODES * game.players),
            payoffs=allocate(float, game.players),
            players=game.players,
            state=allocate(int, rules.words),
            spare=allocate(int, rules.words),
            moves=allocate(int, rules.max_moves),
            weights=allocate(int, rules.max_moves),
        )
        self._search.context.root = allocate(int, rules.words)

    def choose(self, turn: arena.Turn, words: bytes, exploration: float) -> Any:
        search, context, stats, game = self._search, self._search.context, turn.stats, self.game
        root: Any = context.root
        memmove(root, words, len(words))
        search.low, search.high = game.payoff_range
        search.exploration, search.max_plies = exploration, game.max_plies
        search.max_depth = turn.budget.depth or MAX_NODES
        poll = poller(turn, SIMULATIONS_BETWEEN_POLLS)
        context.poll, context.next_poll, context.nodes = id(poll), 0, stats.nodes or 0
        with suppress(arena.OutOfBudget), as_twister(turn.rng) as search.twister:
            self._run(search)

        node = root_node = search.tree[ROOT]
        stats.nodes, stats.depth = node.visits, search.depth
        if not node.children:
            return turn.rng.choice(turn.moves)
        state, path = turn.state, []
        while node.children:
            node = search.tree[node.first_child]
            path.append(game.moves(state)[node.index])
            state = game.play(state, path[-1])
        best = search.tree[root_node.first_child]
        total = search.totals[root_node.first_child * game.players + turn.seat]
        stats.pv, stats.value = path, total / best.visits if best.ends_in == OPEN else total
        if root_node.ends_in != OPEN and not game.chance:
            stats.ends_in = root_node.ends_in
        return path[0]
