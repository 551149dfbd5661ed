"""Round robin: in each round, every group of entrants plays once in every rotation of its seats."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, count

from arena.tournament.formats.format import Format, Pairing, ResultsSoFar, Schedule, Seating

Group = tuple[int, ...]
"""The entrants who share a table."""

BLOCK = 8
"""So many entrants meet each other entrant in a row, which lets their processes stay alive."""


@dataclass
class RoundRobin(Format):
    entrants: int
    seats: int
    rounds: int

    @property
    def size(self) -> int:
        return self.rounds * self.groups_per_round * self.seats

    def schedule(self, results: ResultsSoFar) -> Schedule:
        numbers = count(1)
        pairings = (
            Pairing(next(numbers), round_, seating)
            for round_ in range(1, self.rounds + 1)
            for seating in self.seatings(round_)
        )
        return Schedule(self.size, pairings)

    def seatings(self, round_: int) -> Iterator[Seating]:
        """A round's matches."""
        for group in self.groups(round_):
            for shift in range(self.seats):
                yield group[shift:] + group[:shift]

    @property
    def groups_per_round(self) -> int:
        return math.comb(self.entrants, self.seats)

    def groups(self, round_: int) -> Iterator[Group]:
        return all_groups(range(self.entrants), self.seats)


def all_groups(entrants: Sequence[int], size: int) -> Iterator[Group]:
    return _pairs_in_blocks(entrants) if size == 2 else combinations(entrants, size)


def _pairs_in_blocks(entrants: Sequence[int]) -> Iterator[Group]:
    for first in range(0, len(entrants), BLOCK):
        for later in range(first + 1, len(entrants)):
            for earlier in range(first, min(first + BLOCK, later)):
                yield entrants[earlier], entrants[later]
