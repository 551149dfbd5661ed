"""Round robin: in each round, every group of entrants plays once in every rotation of its seats.

Rotations keep who follows whom, so with three or more seats the orders take turns by round.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import combinations, cycle

from arena.tournament.formats.format import Format, Pairing, ResultsSoFar, Schedule, Seating
from arena.tournament.formats.table_orders import Order, table_orders

Group = tuple[int, ...]
"""The entrants who share a table."""

BLOCK = 8
"""So many entrants meet each other entrant in a row, which lets their processes stay alive."""


@dataclass
class RoundRobin(Format):
    entrants: int
    seats: int
    rounds: int
    fixed_order: bool = field(default=False, kw_only=True)

    @property
    def size(self) -> int:
        return self.rounds * self.groups_per_round * self.seats

    def schedule(self, results: ResultsSoFar) -> Schedule:
        pairings = (Pairing(number, *each) for number, each in enumerate(self.seatings(), 1))
        return Schedule(self.size, pairings)

    def seatings(self) -> Iterator[tuple[int, Seating]]:
        """Each match's round and seating."""
        for round_, table in self.tables():
            for shift in range(self.seats):
                yield round_, table[shift:] + table[:shift]

    def tables(self) -> Iterator[tuple[int, Group]]:
        """Each round's groups with the round's number, in the order in which they sit."""
        for round_, order in zip(range(1, self.rounds + 1), self.orders(), strict=False):
            for group in self.groups(round_):
                yield round_, tuple(group[place] for place in order)

    def orders(self) -> Iterator[Order]:
        return cycle([tuple(range(self.seats))] if self.fixed_order else table_orders(self.seats))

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
