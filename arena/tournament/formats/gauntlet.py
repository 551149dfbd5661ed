"""Gauntlet: a round robin of only the groups that hold a reference entrant."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from arena.tournament.formats.round_robin import Group, RoundRobin, all_groups


@dataclass
class Gauntlet(RoundRobin):
    references: Sequence[int]

    @property
    def groups_per_round(self) -> int:
        without = math.comb(self.entrants - len(self.references), self.seats)
        return super().groups_per_round - without

    def groups(self, round_: int) -> Iterator[Group]:
        others = list(range(self.entrants))
        for reference in self.references:
            others.remove(reference)
            yield from ((reference, *group) for group in all_groups(others, self.seats - 1))
