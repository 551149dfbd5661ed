"""Repeated quantity competition (Cournot, 1838), with linear demand and a constant cost."""

from collections.abc import Sequence

import arena
from arena_games.repeated.rounds import Repeated, Rounds

MAX_PLAYERS = 20
MIN_MARGIN, MAX_DEMAND = 0.001, 1_000_000
SHOWN_ROUNDS = 6

Quantity = tuple[float]


class Cournot(Repeated):
    """Firms choose how much to make, and the price falls with the total; the payoff is profit.

    The price is `demand` less the total made, and never below 0. Each unit costs `cost` to make.
    """

    name = "cournot"
    continuous = True
    zero_sum = False
    ranked_by_payoff = True

    def __init__(
        self, players: int = 2, rounds: int = 50, demand: float = 100.0, cost: float = 10.0
    ) -> None:
        if not 2 <= players <= MAX_PLAYERS:
            raise ValueError(f"players runs from 2 to {MAX_PLAYERS}")
        if not (cost >= 0 and cost + MIN_MARGIN <= demand <= MAX_DEMAND):
            raise ValueError(f"cost must be at least 0, and demand above it, up to {MAX_DEMAND}")
        self.players, self.demand, self.cost = players, demand, cost
        margin = float(demand - cost)
        self.quantities = arena.Box((0.0,), (margin,))
        self.par = (margin / (players + 1)) ** 2
        super().__init__(rounds, worst=-cost * margin, best=margin**2 / 4)

    def moves(self, state: Rounds) -> arena.Box:
        return self.quantities

    def play(self, state: Rounds, move: Sequence[Quantity]) -> Rounds:
        # Fresh tuples: a pickle would reveal which of the moves were one object.
        return super().play(state, [(float(made),) for (made,) in move])

    def round_payoffs(self, moves: Sequence[Quantity]) -> list[float]:
        price = max(self.demand - sum(made for (made,) in moves), 0)
        return [made * (price - self.cost) for (made,) in moves]

    def payoffs(self, state: Rounds) -> list[float]:
        """The profits, clamped, since a sum of floats may round past the end of the range."""
        low, high = self.payoff_range
        return [min(max(score, low), high) for score in state.scores]

    def recent(self, past: Sequence[Quantity]) -> str:
        return "".join(f"{made:9.4g}" for (made,) in past[-SHOWN_ROUNDS:])
