"""Information set Monte Carlo tree search (Cowling, Powley and Whitehouse, 2012)."""

import math
from collections.abc import Sequence
from contextlib import suppress
from random import Random
from typing import Any

import arena
from arena import Trait
from arena_agents.simulation import (
    Ucb,
    check_exploration,
    has_evaluation,
    limit_simulations,
    playout,
    random_outcome,
    sampling_objection,
)

SMOOTHING = 0.75
"""How often a simultaneous move is drawn from the seat's past choices (Heinrich and Silver, 2015).

By UCB alone, symmetric seats would explore in step, so only equal moves would ever meet.
"""


class InformationSet:
    """The visits and payoffs of a seat's moves, over all the states that look the same to it."""

    def __init__(self, seat: int, moves: Sequence[Any]) -> None:
        self.seat, self.moves = seat, moves
        self.visits, self.totals = [0] * len(moves), [0.0] * len(moves)

    def select(self, ucb: Ucb, rng: Random, simultaneous: bool) -> int:
        """The index of an untried move, or else of the one with the highest bound."""
        if 0 in self.visits:
            return rng.choice([index for index, visits in enumerate(self.visits) if not visits])
        if simultaneous and rng.random() < SMOOTHING:
            return rng.choices(range(len(self.moves)), self.visits)[0]
        bonus = ucb.bonus(sum(self.visits))
        records = zip(self.totals, self.visits, strict=True)
        bounds = [total / visits + bonus / math.sqrt(visits) for total, visits in records]
        return bounds.index(max(bounds))

    def update(self, index: int, payoffs: Sequence[float]) -> None:
        self.visits[index] += 1
        self.totals[index] += payoffs[self.seat]


class Search:
    """One move's search. Each seat decides by its own view, so none acts on another's secrets."""

    def __init__(self, turn: arena.Turn, exploration: float, playouts: bool) -> None:
        self.turn, self.game, self.playouts = turn, turn.game, playouts
        self.ucb = Ucb(exploration)
        # Shuffled, so that ties don't make the agent predictable.
        self.root = InformationSet(turn.seat, turn.rng.sample(turn.moves, len(turn.moves)))
        self.sets = {(turn.seat, turn.view): self.root}
        self.depth = 0

    def simulate(self) -> None:
        """Sample a state, descend to a new information set, and backpropagate its estimate."""
        game, turn = self.game, self.turn
        state = game.sample(turn.view, turn.rng)
        path: list[tuple[InformationSet, int]] = []
        depth, max_depth = 0, turn.budget.depth or arena.MAX_DEPTH
        while depth < max_depth and not game.is_over(state):
            mover = game.to_move(state)
            if mover == arena.CHANCE:
                state = game.play(state, random_outcome(turn, state))
                continue
            known, simultaneous = len(self.sets), mover == arena.SIMULTANEOUS
            seats = range(game.players) if simultaneous else (mover,)
            sets = [self.information_set(state, seat) for seat in seats]
            if depth and len(self.sets) > known:
                break
            choices = [(each, each.select(self.ucb, turn.rng, simultaneous)) for each in sets]
            moves = tuple(information_set.moves[index] for information_set, index in choices)
            state = game.play(state, moves if simultaneous else moves[0])
            path += choices
            depth += 1
        payoffs = self.estimate(state)
        self.ucb.observe(payoffs)
        self.depth = max(self.depth, depth)
        for information_set, index in path:
            information_set.update(index, payoffs)

    def information_set(self, state: Any, seat: int) -> InformationSet:
        game = self.game
        key = seat, game.view(state, seat)
        if key not in self.sets:
            simultaneous = game.to_move(state) == arena.SIMULTANEOUS
            moves = game.moves_for(state, seat) if simultaneous else game.moves(state)
            self.sets[key] = InformationSet(seat, moves)
        return self.sets[key]

    def estimate(self, state: Any) -> Sequence[float]:
        if self.playouts or self.game.is_over(state):
            return playout(self.turn, state)
        return [self.game.evaluate(state, seat) for seat in range(self.game.players)]


class ISMCTS(arena.Agent):
    """Monte Carlo tree search over information sets, sampling the hidden state each time.

    `exploration` is UCB1's constant. `playouts` judges a new position by random play and not by
    the game's evaluation; by default it does so only where the game has no evaluation.
    """

    name = "ismcts"
    plays = ~Trait.CONTINUOUS

    def __init__(self, exploration: float = 1.4, playouts: bool | None = None) -> None:
        self.exploration, self.playouts = check_exploration(exploration), playouts

    @classmethod
    def objection(cls, game: arena.Game[Any, Any]) -> str | None:
        if not (game.hidden or game.simultaneous):
            return "nothing in it is hidden, so use mcts"
        return sampling_objection(game)

    def choose(self, turn: arena.Turn) -> Any:
        playouts = not has_evaluation(turn.game) if self.playouts is None else self.playouts
        search = Search(turn, self.exploration, playouts)
        limit_simulations(turn)
        with suppress(arena.OutOfBudget):
            while True:
                turn.tick()
                search.simulate()
        root = search.root
        turn.stats.nodes, turn.stats.depth = sum(root.visits), search.depth
        if not any(root.visits):
            return turn.rng.choice(turn.moves)
        tried = [index for index, visits in enumerate(root.visits) if visits]
        best = max(tried, key=lambda index: (root.visits[index], root.totals[index]))
        turn.stats.value, turn.stats.pv = root.totals[best] / root.visits[best], [root.moves[best]]
        return root.moves[best]
