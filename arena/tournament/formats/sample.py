"""Sample: each round plays only some of the groups, drawn so that everyone plays as often."""

import heapq
from collections.abc import Iterator
from dataclasses import dataclass
from random import Random

from arena.match.spec import derive_seed
from arena.tournament.formats.round_robin import Group, RoundRobin

_TRIES_FOR_A_NEW_GROUP = 10


@dataclass
class Sample(RoundRobin):
    count: int
    """The groups in a round."""
    seed: int
    reference: int | None = None
    """An entrant who is in every group, as in a gauntlet."""

    @property
    def groups_per_round(self) -> int:
        return self.count

    def groups(self, round_: int) -> Iterator[Group]:
        fixed = () if self.reference is None else (self.reference,)
        others = [entrant for entrant in range(self.entrants) if entrant not in fixed]
        rng = Random(derive_seed(self.seed, "sample", round_))
        drawn = _even_sample(others, self.seats - len(fixed), self.count, rng)
        return (fixed + group for group in drawn)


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
