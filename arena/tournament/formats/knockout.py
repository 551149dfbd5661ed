"""Knockout: the winner of each tie goes on to the next stage. An entrant's place is its seed.

A tie is `rounds` pairs of matches. While it is level it gets another pair, up to `EXTRA_PAIRS`,
and then the better seed goes through.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from arena.match.scoring import TOLERANCE
from arena.tournament.formats.duels import Duel, both_seatings, points_of, read_duels
from arena.tournament.formats.format import Format, Pairing, ResultsSoFar, Schedule

EXTRA_PAIRS = 3

Decision = Literal["bye", "points", "extra pairs", "seed"]


@dataclass
class Tie:
    """Two sides, of which the second may be a bye. A side is None until it is known."""

    sides: tuple[int | None, int | None]
    duels: list[Duel] = field(default_factory=list)
    winner: int | None = None
    decided_by: Decision | None = None

    @property
    def pair(self) -> tuple[int, int]:
        better, worse = sorted(side for side in self.sides if side is not None)
        return better, worse

    def decide(self, extra_pairs: int) -> None:
        """Name the winner, unless the tie is level and may have another pair."""
        better, worse = self.pair
        lead = points_of(better, self.duels) - points_of(worse, self.duels)
        if abs(lead) > TOLERANCE:
            self.winner = better if lead > 0 else worse
            self.decided_by = "extra pairs" if extra_pairs else "points"
        elif extra_pairs == EXTRA_PAIRS:
            self.winner, self.decided_by = better, "seed"


@dataclass
class Knockout(Format):
    entrants: int
    rounds: int

    may_end_early = True

    @property
    def size(self) -> int:
        return (self.entrants - 1) * 2 * (self.rounds + EXTRA_PAIRS)

    @property
    def description(self) -> str:
        return f"knockout, {2 * self.rounds:,} matches a tie"

    def schedule(self, results: ResultsSoFar) -> Schedule:
        pairings = Bracket(self, read_duels(results)).pairings
        return Schedule(len(pairings), iter(pairings))


class Bracket:
    """Every stage's ties, from top to bottom, as far as the stored matches decide them."""

    def __init__(self, knockout: Knockout, duels: Mapping[int, Duel]) -> None:
        self._rounds, self._duels = knockout.rounds, duels
        self.pairings: list[Pairing] = []
        self.stages = [_first_stage(knockout.entrants)]
        is_decided = self._play(self.stages[0])
        while len(self.stages[-1]) > 1:
            winners = [tie.winner for tie in self.stages[-1]]
            sides = zip(winners[::2], winners[1::2], strict=True)
            self.stages.append([Tie(each) for each in sides])
            is_decided = is_decided and self._play(self.stages[-1])

    def _play(self, stage: Sequence[Tie]) -> bool:
        """Schedule a stage as far as its results allow, and say whether all its ties are won."""
        for extra_pairs in range(EXTRA_PAIRS + 1):
            if not (ties := [tie for tie in stage if tie.winner is None]):
                break
            are_stored = [self._add_round(ties) for _ in range(1 if extra_pairs else self._rounds)]
            if not all(are_stored):
                return False
            for tie in ties:
                tie.decide(extra_pairs)
        return True

    def _add_round(self, ties: Sequence[Tie]) -> bool:
        """Give each tie a pair of matches on a new opening, and say whether all are stored."""
        round_, first = self.pairings[-1].round + 1 if self.pairings else 1, len(self.pairings) + 1
        self.pairings += both_seatings((tie.pair for tie in ties), round_, first)
        numbers = range(first, len(self.pairings) + 1)
        for number in filter(self._duels.__contains__, numbers):
            ties[(number - first) // 2].duels.append(self._duels[number])
        return all(number in self._duels for number in numbers)


def stages_for(entrants: int) -> int:
    return math.ceil(math.log2(max(entrants, 2)))


def _first_stage(entrants: int) -> list[Tie]:
    """The best seed meets the worst, and the best two can meet only in the final."""
    lines = [0]
    for stage in range(1, stages_for(entrants) + 1):
        lines = [line for seed in lines for line in (seed, 2**stage - 1 - seed)]
    return [
        Tie((better, worse)) if worse < entrants else Tie((better, None), [], better, "bye")
        for better, worse in zip(lines[::2], lines[1::2], strict=True)
    ]
