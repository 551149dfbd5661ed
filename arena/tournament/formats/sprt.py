"""SPRT: two entrants play pair after pair, until a sequential test decides between them."""

from dataclasses import dataclass, field

from arena.tournament.formats.format import ResultsSoFar, Schedule
from arena.tournament.formats.round_robin import RoundRobin
from arena.tournament.formats.sequential_test import SequentialTest
from arena_db.records import MatchRecord


@dataclass
class SprtFormat(RoundRobin):
    """A round is one pair of matches, and `rounds` is the most pairs."""

    may_end_early = True
    _test: SequentialTest = field(init=False)

    def schedule(self, results: ResultsSoFar) -> Schedule:
        self._test = SequentialTest.restore(results.connection, results.tournament)
        return super().schedule(results)

    def admit(self, records: list[MatchRecord]) -> list[MatchRecord]:
        return self._test.admit(records)

    @property
    def is_decided(self) -> bool:
        return self._test.verdict is not None

    @property
    def status(self) -> str:
        return self._test.status
