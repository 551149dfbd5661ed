"""The ships, where they may lie, and fleets that agree with the shots fired at them.

A cell is `10 * row + column`, from 0 at A1 in the top left. A ship is its cells in order.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from random import Random

SIZE = 10
CELLS = range(SIZE * SIZE)
ROWS = "ABCDEFGHIJ"

LENGTHS = (5, 4, 3, 3, 2)
NAMES = ("carrier", "battleship", "cruiser", "submarine", "destroyer")
SUNK = "ABCSD"
"""The result of the shot that sinks each ship. A is for aircraft carrier."""
MISS, HIT = "o", "x"

Ship = tuple[int, ...]
Placements = dict[Ship, int]
"""Places for one ship, each with its cells as a mask."""
Place = tuple[int, Ship, int]
"""Which ship, its cells, and their mask."""

ONE_SHIP_ODDS = 5
"""Roughly how much likelier two hits in line are to be on one ship than on two."""


def mask(cells: Iterable[int]) -> int:
    return sum(1 << cell for cell in cells)


@cache
def placements(length: int) -> Placements:
    """Every place for a ship on an empty board."""
    spans = [range(start, start + length) for start in range(SIZE - length + 1)]
    across = [tuple(row * SIZE + x for x in span) for row in range(SIZE) for span in spans]
    down = [tuple(y * SIZE + column for y in span) for span in spans for column in range(SIZE)]
    return {ship: mask(ship) for ship in across + down}


def result_of(shot: int, earlier: Sequence[int], fleet: Sequence[Ship]) -> str:
    for ship, sunk in zip(fleet, SUNK, strict=True):
        if shot in ship:
            return sunk if all(cell == shot or cell in earlier for cell in ship) else HIT
    return MISS


@lru_cache(maxsize=4)
def possible_placements(shots: tuple[int, ...], results: str) -> tuple[Placements, ...]:
    """For each ship, the places that the results allow, taking no account of the other ships."""
    fired = list(zip(shots, results, strict=True))
    hits = mask(shot for shot, result in fired if result == HIT)
    unfired = ~mask(shots)
    possible = []
    for length, sunk in zip(LENGTHS, SUNK, strict=True):
        if (when := results.find(sunk)) >= 0:
            needed = 1 << shots[when]
            allowed = needed | hits & mask(shots[:when])
        else:
            needed, allowed = unfired, unfired | hits
        places = placements(length).items()
        possible.append({ship: m for ship, m in places if m & needed and not m & ~allowed})
    return tuple(possible)


class FleetSampler:
    """Draws fleets that would have given these results.

    Every such fleet can come up, though not each equally often.
    """

    def __init__(self, shots: tuple[int, ...], results: str) -> None:
        struck = [shot for shot, result in zip(shots, results, strict=True) if result != MISS]
        self.struck = mask(struck)
        self.places = [
            [(index, ship, cells) for ship, cells in possible.items()]
            for index, possible in enumerate(possible_placements(shots, results))
        ]
        self.covering = {
            cell: [place for places in self.places for place in places if cell in place[1]]
            for cell in struck
        }

    def draw(self, ships: int, rng: Random) -> tuple[Ship, ...]:
        """A random fleet, of the first `ships` ships only."""
        fleet: dict[int, Ship] = {}
        if not self._complete(fleet, ships, 0, rng):
            raise ValueError("no fleet gives these results")
        return tuple(fleet[index] for index in range(ships))

    def _complete(self, fleet: dict[int, Ship], ships: int, taken: int, rng: Random) -> bool:
        """Backtrack: explain the hit with the fewest explanations first, then place the rest."""
        missing = [index for index in range(ships) if index not in fleet]
        unexplained = self.struck & ~taken
        if unexplained.bit_count() > sum(LENGTHS[index] for index in missing):
            return False
        if not missing:
            return True
        choices = [places for cell, places in self.covering.items() if unexplained >> cell & 1]
        choices = choices or [self.places[index] for index in missing]
        options: list[Place] = min(choices, key=len)
        for index, ship, cells in _shuffled(options, unexplained, rng):
            if index not in fleet and not cells & taken:
                fleet[index] = ship
                if self._complete(fleet, ships, taken | cells, rng):
                    return True
                del fleet[index]
        return False


def _shuffled(places: list[Place], unexplained: int, rng: Random) -> Iterator[Place]:
    """The places in random order, with those that explain more hits likelier to be early."""
    if unexplained:
        odds = [ONE_SHIP_ODDS ** (cells & unexplained).bit_count() for *_, cells in places]
        yield from (
            place for _, place in sorted(zip(map(rng.expovariate, odds), places, strict=True))
        )
    else:
        left = places.copy()
        while left:
            yield left.pop(rng.randrange(len(left)))


# A search draws many fleets for one view.
sampler_for = lru_cache(maxsize=4)(FleetSampler)
