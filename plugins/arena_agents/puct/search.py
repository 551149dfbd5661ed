"""One search: the compiled tree picks leaves, the game plays to them, and a network judges."""

import ctypes
from array import array
from collections.abc import Callable, Sequence
from itertools import chain
from math import inf
from time import perf_counter
from typing import Any, NamedTuple

import arena
from arena.kernel import allocate, compiled
from arena_agents.compiled.puct import MIN_PRIOR, Node, Tree, expand, pass_chance, select

Network = Callable[[Any], tuple[Any, Any]]
"""From observations to new arrays of `float64`, in C's order: the priors and the values."""
Leaf = tuple[int, Any]
"""A node and its state."""

_VISITS_FOR_EACH_LEAF = 4
"""A small tree has few leaves worth a look, so a batch grows with it."""
_FIRST_CAPACITY = 1 << 14
_ANY_DEPTH = 1 << 62


class Branch(NamedTuple):
    node: int
    move: Any
    visits: int
    value: float
    """For the seat that searches."""
    prior: float


def compile_tree(game: arena.Game[Any, Any]) -> None:
    compiled(select)
    compiled(expand)
    if game.chance:
        compiled(pass_chance)


class Search:
    """For a game of one seat, or of two with zero sum."""

    def __init__(
        self, turn: arena.Turn, arrays: arena.Arrays, network: Network, exploration: float
    ) -> None:
        self._turn, self._arrays, self._network = turn, arrays, network
        self._game: Any = turn.game
        self._select, self._expand = compiled(select), compiled(expand)
        # A score in 2048 may be millions and seldom is, so payoffs are scaled by those seen.
        low, high = (inf, -inf) if turn.game.ranked_by_payoff else turn.game.payoff_range
        self._capacity, max_depth = _FIRST_CAPACITY, turn.budget.depth or _ANY_DEPTH
        nodes = allocate(Node, self._capacity)
        self._tree = Tree(nodes, 1, exploration, low, high, max_depth, arrays.actions)
        self._tree.nodes[0].parent, self._tree.nodes[0].visits = -1, 1
        self._positions: dict[int, tuple[Any, Sequence[Any]]] = {}
        """The state and the moves of each node that is expanded."""
        arrays.indices(turn.moves)  # It refuses a faulty `action_index`.
        self._evaluate([(0, turn.state)], [])

    @property
    def simulations(self) -> int:
        """The root's own evaluation counts as one."""
        return self._tree.nodes[0].visits

    @property
    def depth(self) -> int:
        return self._tree.depth

    def add_noise(self, share: float, alpha: float) -> None:
        """Mix a draw from a Dirichlet distribution into the root's priors."""
        branches = self.branches()
        draws = [self._turn.rng.gammavariate(alpha, 1) + MIN_PRIOR for _ in branches]
        scale = share / sum(draws)
        for branch, draw in zip(branches, draws, strict=True):
            self._tree.nodes[branch.node].prior = (1 - share) * branch.prior + scale * draw

    def run(self, batch: int) -> None:
        """Simulate until the budget is spent, and start no batch that the time would not cover."""
        turn, seconds_each, found = self._turn, 1e-9, (ctypes.c_int64 * (3 * batch))()
        while (left := turn.node_limit - (done := self.simulations)) > 0:
            began = perf_counter()
            if (affordable := turn.seconds_left / seconds_each) < 1:
                return
            count = int(min(batch, left, affordable, 1 + done // _VISITS_FOR_EACH_LEAF))
            if words := self._select(self._tree, count, found):  # type: ignore[arg-type]
                self._evaluate(*self._reach(found[:words]))
            seconds_each = (perf_counter() - began) / (self.simulations - done) + 1e-9

    def branches(self, index: int = 0) -> list[Branch]:
        """A node's moves. One that is untried has the node's own value."""
        nodes, sign = self._tree.nodes, 1 - 2 * self._turn.seat
        node, found = nodes[index], []
        for each, move in enumerate(self._positions[index][1], node.first_child):
            child = nodes[each]
            value = child.value if child.results else node.value
            found.append(Branch(each, move, child.visits, sign * value, child.prior))
        return found

    def best_line(self) -> list[Branch]:
        """The most visited moves, as far as a move of chance. There is at least one."""
        line, index = list[Branch](), 0
        while (node := self._tree.nodes[index]).children and node.sign:
            sign = node.sign * (1 - 2 * self._turn.seat)
            best = max(self.branches(index), key=lambda b: (b.visits, sign * b.value, b.prior))
            if line and not best.visits:
                break
            line.append(best)
            index = best.node
        return line

    def _reach(self, found: list[int]) -> tuple[list[Leaf], list[Leaf]]:
        """Play to the leaves that `select` found. Returns the unfinished and the finished."""
        game, positions = self._game, self._positions
        play, is_over, has_chance = game.play, game.is_over, game.chance
        ongoing, over, words = list[Leaf](), list[Leaf](), iter(found)
        for index, parent, place in zip(words, words, words, strict=True):
            state, moves = positions[parent]
            state = play(state, moves[place])
            while has_chance and not is_over(state) and game.to_move(state) == arena.CHANCE:
                index, state = self._pass_chance(index, state)
            (over if is_over(state) else ongoing).append((index, state))
        return ongoing, over

    def _pass_chance(self, index: int, state: Any) -> Leaf:
        moves, odds = tuple(self._game.moves(state)), array("d", self._game.weights(state))
        self._positions[index] = state, moves
        self._make_room(len(moves))
        child = compiled(pass_chance)(self._tree, index, len(moves), _floats(odds))
        return child, self._game.play(state, moves[child - self._tree.nodes[index].first_child])

    def _evaluate(self, ongoing: list[Leaf], over: list[Leaf]) -> None:
        """Expand unfinished leaves with the network's outputs, and give the rest their payoffs."""
        game, states = self._game, [state for _, state in ongoing]
        movers, moves = list(map(game.to_move, states)), list(map(game.moves, states))
        indices = [index for index, _ in ongoing]
        self._positions.update(zip(indices, zip(states, moves, strict=True), strict=True))
        leaves = array("q", [*chain(*zip(indices, movers, map(len, moves), strict=True))])
        actions = array("q", [*map(game.action_index, chain(*moves)), 0])  # It can't be empty.
        priors, values = array("d", [0]), array("d")
        if states:
            priors, guesses = self._network(self._arrays.observations(states, movers))
            values.fromlist(guesses.tolist())
        for index, state in over:
            leaves.fromlist([index, 0, 0])
            values.append(game.payoffs(state)[0])
        self._make_room(len(actions))
        numbers = _words(leaves), _words(actions), _floats(priors), _floats(values)
        if not self._expand(self._tree, len(values), *numbers):
            for each in moves:
                self._arrays.indices(each)  # It says what is wrong.

    def _make_room(self, nodes: int) -> None:
        tree = self._tree
        if tree.size + nodes > self._capacity:
            self._capacity = 2 * (tree.size + nodes)
            larger: Any = allocate(Node, self._capacity)
            ctypes.memmove(larger, tree.nodes, tree.size * ctypes.sizeof(Node))  # type: ignore[arg-type]
            tree.nodes = larger


def _words(numbers: Any) -> Any:
    return ctypes.byref(ctypes.c_int64.from_buffer(numbers))


def _floats(numbers: Any) -> Any:
    return ctypes.byref(ctypes.c_double.from_buffer(numbers))
