"""Gauntlet: a round robin of only the groups that one entrant is in."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from arena.tournament.formats.round_robin import Group, RoundRobin, all_groups


@dataclass
class Gauntlet(RoundRobin):
    reference: int
    """The entrant who is in every group."""

    @property
    def groups_per_round(self) -> int:
        return math.comb(self.entrants - 1, self.seats - 1)

    def groups(self, round_: int) -> Iterator[Group]:
        others = [entrant for entrant in range(self.entrants) if entrant != self.reference]
        return ((self.reference, *group) for group in all_groups(others, self.seats - 1))
