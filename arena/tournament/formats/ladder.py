"""Ladder: the matches of a round robin or a gauntlet that its earlier tournaments lack."""

from collections.abc import Iterator, Mapping, Set
from dataclasses import dataclass, field
from functools import cached_property

from arena.text.plurals import counted
from arena.tournament.formats.format import Format, Pairing, ResultsSoFar, Schedule, Seating
from arena.tournament.formats.round_robin import RoundRobin

Carried = Set[tuple[int, Seating]]
"""The round and the seating of each match that the entrants' present versions have played."""


@dataclass
class Ladder(Format):
    whole: RoundRobin
    carried: Carried
    caps: Mapping[int, int] = field(default_factory=dict)
    """The last round of each entrant that does not play them all."""

    @cached_property
    def size(self) -> int:
        return sum(1 for _ in self._lacking()) if self.carried or self.caps else self.whole.size

    @property
    def description(self) -> str:
        return f"ladder, {counted(self.whole.rounds, 'round', 'rounds')}"

    def schedule(self, results: ResultsSoFar) -> Schedule:
        pairings = (Pairing(number, *each) for number, each in enumerate(self._lacking(), 1))
        return Schedule(self.size, pairings)

    def _lacking(self) -> Iterator[tuple[int, Seating]]:
        for round_, seating in self.whole.seatings():
            is_due = all(round_ <= self.caps.get(entrant, round_) for entrant in seating)
            if is_due and (round_, seating) not in self.carried:
                yield round_, seating
