"""The tree of PUCT (Silver et al., 2017). It knows no game: `puct/search.py` plays the moves.

A visit counts from when it is chosen, and its value only once that is known. This spreads a batch
over different leaves, as a virtual loss would, and distorts no value.
"""

import math

from arena.kernel import Array, Struct, Words, offset

MIN_PRIOR = 1e-8
"""Added to every legal move's prior, so that a row of zeros makes them equal."""
NEVER = -1e300


class Node(Struct):
    """A node's children lie side by side, in the order of its moves. The root is node 0."""

    parent: int
    first_child: int
    children: int
    """0 at the end of the game, at the limit on depth, and until the node is evaluated."""
    sign: int
    """1 if the first seat moves here, -1 if the second does, and 0 if chance does."""
    visits: int
    results: int
    value: float
    """The mean of the results, for the first seat."""
    prior: float


class Tree(Struct):
    nodes: Array[Node]
    size: int
    exploration: float
    low: float
    high: float
    """The range of payoffs, which scales the exploration."""
    max_depth: int
    actions: int
    depth: int


def best_child(tree: Tree, index: int) -> int:
    """An untried move is taken to be worth what its position is. Chance's outcomes take turns,
    in proportion to their odds."""
    node = tree.nodes[index]
    half_range = (tree.high - tree.low) / 2 if tree.high > tree.low else 1.0
    bonus = tree.exploration * half_range * math.sqrt(node.visits) if node.sign else 1.0
    best, highest = node.first_child, NEVER
    for each in range(node.first_child, node.first_child + node.children):
        child = tree.nodes[each]
        value = child.value if child.results else node.value
        bound = node.sign * value + bonus * child.prior / (child.visits + 1)
        if bound > highest:
            best, highest = each, bound
    return best


def count_visit(tree: Tree, index: int) -> None:
    while index >= 0:
        tree.nodes[index].visits += 1
        index = tree.nodes[index].parent


def back_up(tree: Tree, index: int, value: float) -> int:
    """Returns the node's depth, in which chance's moves don't count."""
    tree.low, tree.high, depth = min(tree.low, value), max(tree.high, value), 0
    while index >= 0:
        node = tree.nodes[index]
        node.results += 1
        node.value += (value - node.value) / node.results
        index = node.parent
        if index >= 0 and tree.nodes[index].sign:
            depth += 1
    tree.depth = max(tree.depth, depth)
    return depth


def add_children(tree: Tree, index: int, count: int) -> None:
    tree.nodes[index].first_child, tree.nodes[index].children = tree.size, count
    for each in range(tree.size, tree.size + count):
        tree.nodes[each].parent = index
    tree.size += count


def select(tree: Tree, simulations: int, found: Words) -> int:
    """Start up to so many simulations, and stop early at a leaf that already awaits its value.

    For each new leaf, `found` gets its index, its parent's, and its move's place among the
    parent's. Returns how many words that makes.
    """
    words = 0
    for _ in range(simulations):
        index = 0
        while tree.nodes[index].children:
            index = best_child(tree, index)
        leaf = tree.nodes[index]
        if leaf.visits and not leaf.results:
            break
        count_visit(tree, index)
        if leaf.results:
            back_up(tree, index, leaf.value)
        else:
            found[words], found[words + 1] = index, leaf.parent
            found[words + 2] = index - tree.nodes[leaf.parent].first_child
            words += 3
    return words


def pass_chance(tree: Tree, index: int, count: int, odds: Array[float]) -> int:
    """Expand a leaf at which chance moves. Returns the child to which its simulation goes on."""
    add_children(tree, index, count)
    for outcome in range(count):
        tree.nodes[tree.nodes[index].first_child + outcome].prior = odds[outcome]
    child = best_child(tree, index)
    tree.nodes[child].visits = 1
    return child


def expand(
    tree: Tree,
    count: int,
    leaves: Words,
    actions: Words,
    priors: Array[float],
    values: Array[float],
) -> bool:
    """Give each leaf its value, which is for its mover, and its children their priors.

    `leaves` has each one's index, mover and number of moves, and `actions` has the action of all
    those moves in turn. Returns False at one that is out of range.
    """
    first = 0
    for row in range(count):
        index, sign, moves = leaves[3 * row], 1 - 2 * leaves[3 * row + 1], leaves[3 * row + 2]
        tree.nodes[index].sign = sign
        if back_up(tree, index, sign * values[row]) < tree.max_depth:
            add_children(tree, index, moves)
            children, total = offset(tree.nodes, tree.nodes[index].first_child), 0.0
            for move in range(moves):
                action = actions[first + move]
                if action < 0 or action >= tree.actions:
                    return False
                children[move].prior = priors[row * tree.actions + action] + MIN_PRIOR
                total += children[move].prior
            for move in range(moves):
                children[move].prior /= total
        first += moves
    return True
