"""Swiss: each round pairs entrants whose scores are near, and each pair plays both seatings."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

from arena.match.spec import derive_seed
from arena.text.plurals import counted
from arena.tournament.formats.duels import Duel, Pair, both_seatings, points_of, read_duels
from arena.tournament.formats.format import Format, Pairing, ResultsSoFar, Schedule


class Meeting(NamedTuple):
    """An entrant's two matches of one round."""

    opponent: int
    points: float


Round = Mapping[int, Meeting]
"""Each entrant's meeting. The entrant that has the bye is left out."""


@dataclass
class Swiss(Format):
    entrants: int
    rounds: int
    seed: int

    @property
    def size(self) -> int:
        return self.rounds * self._matches_per_round

    @property
    def description(self) -> str:
        return f"Swiss, {counted(self.rounds, 'round', 'rounds')}"

    def schedule(self, results: ResultsSoFar) -> Schedule:
        pairings = self.pairings(read_duels(results))
        return Schedule(len(pairings), iter(pairings))

    def pairings(self, duels: Mapping[int, Duel]) -> list[Pairing]:
        """The finished rounds as they were played, and then the next round."""
        finished = list(self.finished_rounds(duels))
        played = len(finished) * self._matches_per_round
        pairings = [
            Pairing(index + 1, index // self._matches_per_round + 1, duels[index + 1].seating)
            for index in range(played)
        ]
        if len(finished) < self.rounds:
            pairings += both_seatings(self._next_pairs(finished), len(finished) + 1, played + 1)
        return pairings

    def finished_rounds(self, duels: Mapping[int, Duel]) -> Iterator[Round]:
        for first in range(1, self.size, self._matches_per_round):
            numbers = range(first, first + self._matches_per_round)
            if not all(number in duels for number in numbers):
                return
            yield {
                entrant: Meeting(opponent, points_of(entrant, [duels[number], duels[number + 1]]))
                for number in numbers[::2]
                for entrant, opponent in (duels[number].seating, duels[number + 1].seating)
            }

    @property
    def _matches_per_round(self) -> int:
        return self.entrants - self.entrants % 2

    def _next_pairs(self, finished: Sequence[Round]) -> list[Pair]:
        from arena.tournament.formats.matching import pair_by_score  # It loads NetworkX.

        met: Counter[Pair] = Counter()
        for round_ in finished:
            for entrant in range(self.entrants):
                met[entrant, round_[entrant].opponent if entrant in round_ else self.entrants] += 1
        scores = [score_of(entrant, finished) for entrant in range(self.entrants)]
        rng = Random(derive_seed(self.seed, "swiss", len(finished) + 1))
        return pair_by_score(scores, met, len(finished), self.rounds, rng)


def score_of(entrant: int, rounds: Sequence[Round]) -> float:
    """Its mean points for a round. A bye therefore neither helps it nor harms it.

    An entrant that has had nothing but a bye has the field's mean.
    """
    meetings = [round_[entrant] for round_ in rounds if entrant in round_]
    meetings = meetings or [meeting for round_ in rounds for meeting in round_.values()]
    return sum(meeting.points for meeting in meetings) / max(len(meetings), 1)
