"""Monte Carlo tree search: UCT (Kocsis and Szepesvari, 2006) with proofs (Winands et al., 2008)."""

import math
from collections.abc import Sequence
from contextlib import suppress
from random import Random
from typing import Any

import arena
from arena import Trait
from arena.kernel import find_kernel_form
from arena_agents.evaluation import has_kernel
from arena_agents.simulation import (
    Ucb,
    check_exploration,
    expectation,
    limit_simulations,
    playout,
)


class Node:
    """A position in the tree, with the sum of each seat's payoffs over the visits to it.

    A move is known by its index in `moves`, so it need not be hashable.
    """

    __slots__ = (
        "children", "ends_in", "mover", "moves", "proven", "state", "totals", "untried", "visits",
    )  # fmt: skip

    def __init__(self, game: arena.Game[Any, Any], state: Any) -> None:
        self.state = state
        self.proven: Sequence[float] | None = game.payoffs(state) if game.is_over(state) else None
        self.ends_in = 0
        self.mover = game.to_move(state) if self.proven is None else arena.CHANCE
        self.moves: Sequence[Any] = ()
        """Listed at the second visit, which most nodes never get."""
        self.untried: list[int] = []
        self.children: dict[int, Node] = {}
        self.visits = 0
        self.totals = [0.0] * game.players

    def value(self, seat: int) -> float:
        return self.totals[seat] / self.visits if self.proven is None else self.proven[seat]


class Tree:
    """One move's search."""

    def __init__(self, turn: arena.Turn, exploration: float) -> None:
        self.turn, self.game = turn, turn.game
        self.ucb = Ucb(exploration)
        self.root = Node(turn.game, turn.state)
        self.depth = 0

    def simulate(self) -> None:
        """One simulation: selection, expansion, a random playout and backpropagation."""
        path, max_depth = [self.root], self.turn.budget.depth or math.inf
        while path[-1].proven is None and len(path) <= max_depth:
            path.append(self.descend(path[-1]))
            if not path[-1].visits:
                break
        leaf = path[-1]
        payoffs = playout(self.turn, leaf.state) if leaf.proven is None else leaf.proven
        self.ucb.observe(payoffs)
        self.depth = max(self.depth, len(path) - 1)
        for node in path:
            node.visits += 1
            for seat, payoff in enumerate(payoffs):
                node.totals[seat] += payoff
        for node, child in zip(path[-2::-1], path[::-1], strict=False):
            if child.proven is not None:
                self.prove(node)

    def descend(self, node: Node) -> Node:
        game, rng = self.game, self.turn.rng
        if not node.children:
            node.moves = tuple(game.moves(node.state))
        if node.mover == arena.CHANCE:
            (move,) = rng.choices(range(len(node.moves)), game.weights(node.state))
        else:
            move = self.select(node)
        if move not in node.children:
            node.children[move] = Node(game, game.play(node.state, node.moves[move]))
        return node.children[move]

    def select(self, node: Node) -> int:
        """An untried move, or else the one with the highest upper confidence bound."""
        if not node.children:
            node.untried = list(range(len(node.moves)))
            self.turn.rng.shuffle(node.untried)
        if node.untried:
            return node.untried.pop()
        bonus = self.ucb.bonus(node.visits)

        def bound(move: int) -> float:
            child = node.children[move]
            if child.proven is None:
                return child.value(node.mover) + bonus / math.sqrt(child.visits)
            value = child.proven[node.mover]
            return -math.inf if value <= self.game.payoff_range[0] else value

        return max(node.children, key=bound)

    def prove(self, node: Node) -> None:
        """Mark a node as proven if its mover has a proven win, or if every move is proven."""
        proofs = {m: c.proven for m, c in node.children.items() if c.proven is not None}
        moves = range(len(node.moves))
        if node.mover == arena.CHANCE:
            if len(proofs) == len(moves):
                node.proven = expectation([proofs[m] for m in moves], self.game.weights(node.state))
                node.ends_in = 1 + max(child.ends_in for child in node.children.values())
            return
        wins = any(proof[node.mover] >= self.game.payoff_range[1] for proof in proofs.values())
        if wins or len(proofs) == len(moves):
            best = max(
                (node.children[move] for move in proofs), key=lambda c: self.proven_rank(node, c)
            )
            node.proven, node.ends_in = best.proven, best.ends_in + 1

    def proven_rank(self, node: Node, proven_child: Node) -> tuple[float, int]:
        """A sort key: the payoff, then the quickest win or the slowest loss."""
        value = proven_child.value(node.mover)
        winning = value > sum(self.game.payoff_range) / 2
        return value, -proven_child.ends_in if winning else proven_child.ends_in

    def best_move(self, node: Node) -> int:
        """The most visited unproven move, unless a proven one is worth more."""
        tried = {move: child for move, child in node.children.items() if child.visits}
        if node.mover == arena.CHANCE:
            return max(tried, key=lambda move: tried[move].visits)
        unproven = [move for move, child in tried.items() if child.proven is None]
        proven = [move for move, child in tried.items() if child.proven is not None]
        candidates = []
        if proven:
            candidates.append(max(proven, key=lambda move: self.proven_rank(node, tried[move])))
        if unproven:
            most_visited = max(
                unproven, key=lambda m: (tried[m].visits, tried[m].value(node.mover))
            )
            # A proven move wins a tie, but any unproven move is preferred to a proven loss.
            lowest = self.game.payoff_range[0]
            lost = candidates and tried[candidates[0]].value(node.mover) <= lowest
            candidates.insert(0 if lost else 1, most_visited)
        return max(candidates, key=lambda move: tried[move].value(node.mover))

    def best_path(self) -> list[Any]:
        node, path = self.root, []
        while any(child.visits for child in node.children.values()):
            move = self.best_move(node)
            path.append(node.moves[move])
            node = node.children[move]
        return path


class MCTS(arena.Agent):
    """Monte Carlo tree search: UCT with random playouts, and proven wins and losses.

    `exploration` is UCB1's constant, for payoffs scaled to run from -1 to 1. `compiled=false`
    forces the Python form in a game with a kernel.
    """

    name = "mcts"
    plays = Trait.CHANCE | Trait.GENERAL_SUM | Trait.SOLO | Trait.MULTIPLAYER
    _shares_options = True
    # Defaults for a subclass whose own constructor does not call this one.
    exploration, compiled = 1.4, True
    __compiled_search: Any = None

    def __init__(self, exploration: float = 1.4, compiled: bool = True) -> None:
        self.exploration, self.compiled = check_exploration(exploration), compiled

    def prepare(self, game: Any) -> None:
        if self.compiled and has_kernel(game):
            from arena_agents.compiled.mcts import CompiledMCTS

            self.__compiled_search = CompiledMCTS(game)
        elif self.compiled and (form := find_kernel_form(game)):
            from arena_agents.compiled.chance_mcts import CompiledChanceMCTS

            self.__compiled_search = CompiledChanceMCTS(game, form)

    def choose(self, turn: arena.Turn) -> Any:
        limit_simulations(turn)
        if self.compiled and has_kernel(turn.game):
            return self.__compiled_for(turn.game).choose(turn, self.exploration)
        # The compiled search has `Random`'s own generator, which a subclass may have replaced.
        form = self.compiled and type(turn.rng) is Random and find_kernel_form(turn.game)
        if form and (words := form.encode(turn.state)):
            return self.__compiled_for(turn.game).choose(turn, words, self.exploration)
        return self.__choose_in_python(turn)

    def __compiled_for(self, game: arena.Game[Any, Any]) -> Any:
        if self.__compiled_search is None or self.__compiled_search.game is not game:
            MCTS.prepare(self, game)
        return self.__compiled_search

    def __choose_in_python(self, turn: arena.Turn) -> Any:
        tree = Tree(turn, self.exploration)
        with suppress(arena.OutOfBudget):
            while tree.root.proven is None:
                turn.tick()
                tree.simulate()
        turn.stats.nodes, turn.stats.depth = tree.root.visits, tree.depth
        if not (path := tree.best_path()):
            return turn.rng.choice(turn.moves)
        best = tree.root.children[tree.best_move(tree.root)]
        turn.stats.pv, turn.stats.value = path, float(best.value(turn.seat))
        if tree.root.proven is not None and not turn.game.chance:
            turn.stats.ends_in = tree.root.ends_in
        return path[0]
