"""Battleship by probability density (Berry, 2011)."""

import math
from collections import Counter
from contextlib import suppress
from typing import Any

import arena

HIT_WEIGHT = 100
"""How much likelier a place becomes with each unexplained hit that it covers."""


class Density(arena.Agent):
    """Hides its ships at random, and fires where the most ships could still lie."""

    name = "density"
    games = ("battleship",)

    def choose(self, turn: arena.Turn) -> Any:
        turn.stats.depth = 0
        if isinstance(turn.moves[0], tuple):
            turn.stats.nodes = 1
            return turn.rng.choice(turn.moves)
        density = dict.fromkeys(turn.moves, 0.0)
        with suppress(arena.OutOfBudget):
            self.add_ships(turn, density)
            turn.stats.depth = 1
        highest = max(density.values())
        shot = turn.rng.choice([cell for cell in density if density[cell] == highest])
        turn.stats.value, turn.stats.pv = turn.game.evaluate(turn.view, turn.seat), [shot]
        return shot

    def add_ships(self, turn: arena.Turn, density: dict[int, float]) -> None:
        """Add to each cell the chance that each ship still afloat lies on it."""
        game: Any = turn.game
        target = turn.view[1 - turn.seat]
        afloat, sunk = [], Counter[int]()
        for places in game.possible_ships(target):
            if any(cell in density for cell in places[0]):
                afloat.append(places)
            else:
                sunk.update(coverage(places, [1.0] * len(places)))
        factors = {shot: HIT_WEIGHT * max(1 - sunk[shot], 0) for shot in target.shots}
        for places in afloat:
            weights: list[float] = []
            for ship in places:
                turn.tick()
                weights.append(math.prod(factors.get(cell, 1) for cell in ship))
            for cell, chance in coverage(places, weights).items():
                if cell in density:
                    density[cell] += chance


def coverage(places: list[tuple[int, ...]], weights: list[float]) -> dict[int, float]:
    """For each cell, the share of the weight that is on places covering it."""
    covered: dict[int, float] = {}
    for ship, weight in zip(places, weights, strict=True):
        for cell in ship:
            covered[cell] = covered.get(cell, 0) + weight
    total = sum(weights) or 1
    return {cell: weight / total for cell, weight in covered.items()}
