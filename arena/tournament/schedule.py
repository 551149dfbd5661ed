"""Who meets whom, and in which seats. Entrants are numbers from 0."""

import heapq
import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from random import Random

from arena.match.spec import derive_seed

Group = tuple[int, ...]

BLOCK = 8
"""So many entrants meet each other entrant in a row, which lets their processes stay alive."""

_TRIES_FOR_A_NEW_GROUP = 10


@dataclass(frozen=True)
class Schedule:
    entrants: int
    seats: int
    rounds: int
    seed: int
    gauntlet: int | None = None
    """An entrant who is in every group."""
    sample: int | None = None
    """The most groups in a round."""

    @property
    def groups_per_round(self) -> int:
        return min(self._all_groups, self.sample or self._all_groups)

    @property
    def size(self) -> int:
        return self.rounds * self.groups_per_round * self.seats

    def seatings(self, round_: int) -> Iterator[Group]:
        """A round's matches, each as the entrant in every seat: each group in every rotation."""
        for group in self._groups(round_):
            for shift in range(self.seats):
                yield group[shift:] + group[:shift]

    @property
    def _fixed(self) -> Group:
        return () if self.gauntlet is None else (self.gauntlet,)

    @property
    def _all_groups(self) -> int:
        return math.comb(self.entrants - len(self._fixed), self.seats - len(self._fixed))

    def _groups(self, round_: int) -> Iterator[Group]:
        pool = [entrant for entrant in range(self.entrants) if entrant != self.gauntlet]
        size = self.seats - len(self._fixed)
        groups: Iterator[Group] = _pairs(pool) if size == 2 else combinations(pool, size)
        if self.groups_per_round < self._all_groups:
            rng = Random(derive_seed(self.seed, "sample", round_))
            groups = _even_sample(pool, size, self.groups_per_round, rng)
        return (self._fixed + group for group in groups)


def _pairs(pool: list[int]) -> Iterator[Group]:
    for first in range(0, len(pool), BLOCK):
        for later in range(first + 1, len(pool)):
            for earlier in range(first, min(first + BLOCK, later)):
                yield pool[earlier], pool[later]


def _even_sample(pool: list[int], size: int, count: int, rng: Random) -> Iterator[Group]:
    """Each group takes those who have played least, so no two counts differ by more than one."""
    played = dict.fromkeys(pool, 0)
    taken: set[frozenset[int]] = set()
    for _ in range(count):
        for _ in range(_TRIES_FOR_A_NEW_GROUP):
            group = heapq.nsmallest(size, pool, key=lambda each: played[each] + rng.random())
            if frozenset(group) not in taken:
                break
        taken.add(frozenset(group))
        for entrant in group:
            played[entrant] += 1
        rng.shuffle(group)
        yield tuple(group)
