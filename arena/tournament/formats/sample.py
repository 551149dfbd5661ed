"""Sample: each round plays only some of the groups, drawn so that everyone plays as often."""

import heapq
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from random import Random

from arena.match.spec import derive_seed
from arena.tournament.formats.round_robin import Group, RoundRobin

_TRIES_FOR_A_NEW_GROUP = 10


@dataclass
class Sample(RoundRobin):
    count: int
    """The groups in a round."""
    seed: int
    references: Sequence[int] = ()
    """Entrants of whom each group has one, in turn, as in a gauntlet."""

    @property
    def groups_per_round(self) -> int:
        return self.count

    def tables(self) -> Iterator[tuple[int, Group]]:
        """A group first sits as it was drawn, and takes its next order whenever it returns."""
        drawn = ((n, group) for n in range(1, self.rounds + 1) for group in self.groups(n))
        if self.fixed_order or self.seats < 3:
            yield from drawn
            return
        orders = list(islice(self.orders(), self.rounds))
        met: dict[Group, tuple[Group, int]] = {}
        for round_, group in drawn:
            members = tuple(sorted(group))
            first, times = met.get(members, (group, 0)) if round_ > 1 else (group, 0)
            met[members] = first, times + 1
            yield round_, tuple(first[place] for place in orders[times % len(orders)])

    def groups(self, round_: int) -> Iterator[Group]:
        """Each takes those who have played least, so no two counts differ by more than one."""
        pool = [entrant for entrant in range(self.entrants) if entrant not in self.references]
        leaders: list[Group] = [(reference,) for reference in self.references]
        if not leaders or len(pool) < self.seats:  # Then no group can lack a reference.
            pool, leaders = list(range(self.entrants)), [()]
        rng = Random(derive_seed(self.seed, "sample", round_))
        played = dict.fromkeys(pool, 0)
        taken: set[frozenset[int]] = set()
        for number in range((round_ - 1) * self.count, round_ * self.count):
            leader = leaders[number % len(leaders)]
            size = self.seats - len(leader)
            for _ in range(_TRIES_FOR_A_NEW_GROUP):
                others = heapq.nsmallest(size, pool, key=lambda each: played[each] + rng.random())
                if (members := frozenset((*leader, *others))) not in taken:
                    break
            taken.add(members)
            for entrant in others:
                played[entrant] += 1
            rng.shuffle(others)
            yield (*leader, *others)
