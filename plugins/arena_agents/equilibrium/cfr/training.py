"""CFR+ (Tammelin, 2014): regrets floored at zero, seats updated in turn, later play counts more."""

import numpy as np
from numpy.typing import NDArray

from arena_agents.equilibrium.cfr.sequences import ROOT, SequenceForm

Floats = NDArray[np.float64]
"""One number for each sequence, unless said otherwise."""

Strategy = dict[str, tuple[list[float], float]]
"""For each information set, its moves' probabilities and the payoff that its seat expects."""


class Trainer:
    def __init__(self, form: SequenceForm) -> None:
        self.form = form
        sets = list(form.sets.values())
        sizes = [1] + [each.moves for each in sets]
        self.siblings = np.repeat(np.arange(len(sizes)), sizes)
        """Equal for the sequences of one information set."""
        self.seats = np.repeat([-1] + [each.seat for each in sets], sizes)
        self.parents = np.repeat([ROOT] + [each.parent for each in sets], sizes)
        lengths = np.array(form.levels)
        self.levels = [np.flatnonzero(lengths == n) for n in range(1, max(form.levels) + 1)]
        self.chance_reach = np.array([terminal.chance_reach for terminal in form.terminals])
        self.last = np.array([terminal.sequences for terminal in form.terminals]).T
        self.payoffs = np.array([form.game.payoffs(each.state) for each in form.terminals], float).T

    def train(self, iterations: int) -> Strategy:
        regrets, total_reach = np.zeros(len(self.seats)), np.zeros(len(self.seats))
        for iteration in range(1, iterations + 1):
            for seat, payoffs in enumerate(self.payoffs):
                own = self.seats == seat
                policy = self.normalise(regrets)
                reach = self.reach(policy)
                values = self.values(seat, policy, reach, payoffs)
                regrets += own * (values - self.over_siblings(policy * values))
                np.maximum(regrets, 0, out=regrets)
                total_reach += own * reach * iteration
        return self.strategy(self.normalise(total_reach))

    def over_siblings(self, numbers: Floats) -> Floats:
        """The sum over each sequence's information set."""
        sums: Floats = np.bincount(self.siblings, numbers).astype(float)[self.siblings]
        return sums

    def normalise(self, weights: Floats) -> Floats:
        """Probabilities in proportion to the weights, or equal where all are zero."""
        positive: Floats = weights + (self.over_siblings(weights) == 0)
        return positive / self.over_siblings(positive)

    def reach(self, policy: Floats) -> Floats:
        """The probability that a seat makes all the moves of each sequence."""
        reach = policy.copy()
        for level in self.levels:
            reach[level] *= reach[self.parents[level]]
        return reach

    def values(self, seat: int, policy: Floats, reach: Floats, payoffs: Floats) -> Floats:
        """Counterfactual values: the payoffs below a sequence, weighted by the others' reach."""
        weights = self.chance_reach * payoffs
        for other, last in enumerate(self.last):
            if other != seat:
                weights *= reach[last]
        values = np.bincount(self.last[seat], weights, len(policy)).astype(float)
        for level in reversed(self.levels):
            values += np.bincount(self.parents[level], policy[level] * values[level], len(policy))
        return values

    def strategy(self, policy: Floats) -> Strategy:
        reach = self.reach(policy)
        expected = []
        for seat, payoffs in enumerate(self.payoffs):
            values = self.over_siblings(policy * self.values(seat, policy, reach, payoffs))
            chances = self.values(seat, policy, reach, np.ones_like(payoffs))
            expected.append(values / np.where(chances > 0, chances, 1))
        return {
            name: (policy[first : first + moves].tolist(), float(expected[seat][first]))
            for name, (seat, _, first, moves, _) in self.form.sets.items()
        }
