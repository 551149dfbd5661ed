"""Ladder: the matches of a round robin or a gauntlet that its earlier tournaments lack."""

from collections.abc import Iterator, Set
from dataclasses import dataclass
from functools import cached_property

from arena.tournament.formats.format import Format, Pairing, ResultsSoFar, Schedule, Seating
from arena.tournament.formats.round_robin import RoundRobin

Carried = Set[tuple[int, Seating]]
"""The round and the seating of each match that the entrants' present versions have played."""


@dataclass
class Ladder(Format):
    whole: RoundRobin
    carried: Carried

    @cached_property
    def size(self) -> int:
        return sum(1 for _ in self._lacking()) if self.carried else self.whole.size

    @property
    def description(self) -> str:
        return f"ladder, {self.whole.rounds:,} round{'s' if self.whole.rounds > 1 else ''}"

    def schedule(self, results: ResultsSoFar) -> Schedule:
        pairings = (Pairing(number, *each) for number, each in enumerate(self._lacking(), 1))
        return Schedule(self.size, pairings)

    def _lacking(self) -> Iterator[tuple[int, Seating]]:
        return (each for each in self.whole.seatings() if each not in self.carried)
