"""Cycles: A beats B, B beats C and C beats A, which no one number for each can show."""

from graphlib import CycleError, TopologicalSorter
from itertools import permutations
from statistics import NormalDist

import numpy as np

from arena.ratings.results import Results, totals

_LUCKY_WINS = 0.35
"""How many of its equals an agent may seem to beat by luck. It makes a cycle by luck rare in a
field of any size, and lets one round of clean sweeps show a cycle among three or four."""


def find_cycles(results: Results, size: int) -> list[list[int]]:
    """Cycles that share no agent. In each, an agent beats the next, and the last the first."""
    agents, places = results.agents.T, results.places.T
    ahead = np.zeros((size, size))
    for one, other in permutations(range(len(agents)), 2):
        pairings = agents[one] * size + agents[other]
        ahead += totals(pairings, places[one] < places[other], size * size).reshape(size, size)
    clear = NormalDist().inv_cdf(1 - _LUCKY_WINS / size) * np.sqrt(ahead + ahead.T)
    beaten = ahead.T - ahead > clear
    cycles: list[list[int]] = []
    while True:
        victors = {agent: np.flatnonzero(row).tolist() for agent, row in enumerate(beaten)}
        try:
            TopologicalSorter(victors).prepare()
        except CycleError as found:
            cycles.append(found.args[1][:-1])
            beaten[cycles[-1]] = False
        else:
            return cycles
