"""SPSA (Spall, 1992) with Fishtest's gains: a tuning's steps, and then the test of its result.

In each pair of matches every option is moved up or down at random. `plus` plays with those values
and `minus` with the opposite ones, and the options then move towards the side that won.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from random import Random

from arena.match.spec import derive_seed
from arena.text.plurals import counted
from arena.tournament.formats.format import Format, Pairing, ResultsSoFar, Schedule
from arena.tournament.plan import ROLES, Tune
from arena_db.queries import tunings

START, TUNED, PLUS, MINUS = range(len(ROLES))

# Spall's exponents, and his constant A as a share of the pairs.
ALPHA, GAMMA, STABILITY = 0.602, 0.101, 0.1


class Path:
    """The options' values after each step. A step's pairs all start from the same values."""

    def __init__(self, tune: Tune, seed: int) -> None:
        self.tune, self.ranges, self._seed = tune, tune.ranges, seed
        self.points: list[Sequence[float]] = [tune.start]
        self.pairs = 0
        """How many pairs the points rest on."""
        self._squares = 0.0

    @property
    def next_step(self) -> range:
        """Its pairs, which count from 1. There are none once the tuning is over."""
        return range(self.pairs + 1, min(self.pairs + self.tune.step_pairs, self.tune.pairs) + 1)

    def advance(self, leads: Mapping[int, float], *, by_payoff: bool) -> None:
        """Take every step whose pairs are all among `leads`, which are those of `plus`."""
        while (step := self.next_step) and all(pair in leads for pair in step):
            self.pairs = step[-1]
            self._squares += math.fsum(leads[pair] ** 2 for pair in step)
            # Payoffs have any scale, so they are measured against the usual lead.
            unit = (math.sqrt(self._squares / self.pairs) or 1) if by_payoff else 1
            point = list(self.points[-1])
            for pair in step:
                gain = self._rate(pair) * leads[pair] / unit
                point = [x + gain * by for x, by in zip(point, self._shifts(pair), strict=True)]
            self.points.append([r.clipped(x) for r, x in zip(self.ranges, point, strict=True)])

    def trial(self, pair: int, side: int) -> list[float]:
        """The values of one side, 1 or -1. A whole option is rounded up or down by lot."""
        point = self.points[(pair - 1) // self.tune.step_pairs]
        lots = Random(derive_seed(self._seed, "rounding", pair))
        values = []
        for each, value, shift in zip(self.ranges, point, self._shifts(pair), strict=True):
            lot = lots.random() - 0.5
            values.append(each.rounded(value + side * shift + (lot if each.is_whole else 0)))
        return values

    def _shifts(self, pair: int) -> list[float]:
        """Fishtest's c, with a random sign. Two sides' whole values are always at least 1 apart."""
        signs = Random(derive_seed(self._seed, "signs", pair))
        share = self.tune.perturbation * (self.tune.pairs / pair) ** GAMMA
        return [
            signs.choice((-1, 1)) * max(share * each.width, 0.5 if each.is_whole else 0)
            for each in self.ranges
        ]

    def _rate(self, pair: int) -> float:
        """Fishtest's R, which is a over the square of c, and ends at the plan's rate."""
        last = self.tune.pairs
        slowing = ((STABILITY * last + last) / (STABILITY * last + pair)) ** ALPHA
        return float((self.tune.rate or 0) * slowing * (pair / last) ** (2 * GAMMA))


class Spsa(Format):
    """A round is one pair. In a game for one, that is a match for each side, on the same dice."""

    def __init__(self, tune: Tune, seats: int, seed: int) -> None:
        self.path = Path(tune, seed)
        self._tune, self._seats = tune, seats
        self._scheduled = 0

    @property
    def size(self) -> int:
        return 2 * self._tune.rounds

    @property
    def description(self) -> str:
        return f"tuning of {counted(len(self._tune.params), 'option', 'options')}"

    def schedule(self, results: ResultsSoFar) -> Schedule:
        by_payoff = tunings.is_by_payoff(*results)
        leads = tunings.leads(*results, ROLES[PLUS], self.path.pairs, by_payoff=by_payoff)
        self.path.advance(leads, by_payoff=by_payoff)
        step = self.path.next_step
        first, self._scheduled = self._scheduled + 1, step[-1] if step else self._tune.rounds
        return Schedule(2 * self._scheduled, self._pairings(range(first, self._scheduled + 1)))

    def tuned_values(self, round_: int, entrant: int) -> Sequence[float]:
        if entrant in (PLUS, MINUS):
            return self.path.trial(round_, 1 if entrant == PLUS else -1)
        return self.path.points[-1] if entrant == TUNED else ()

    @property
    def status(self) -> str:
        if not self.path.next_step:
            return "testing the result"
        values = zip(self.path.ranges, self.path.points[-1], strict=True)
        return " ".join(f"{each.name}={value:.3g}" for each, value in values)

    def _pairings(self, rounds: range) -> Iterator[Pairing]:
        for round_ in rounds:
            sides = (PLUS, MINUS) if round_ <= self._tune.pairs else (TUNED, START)
            yield Pairing(2 * round_ - 1, round_, sides[: self._seats])
            yield Pairing(2 * round_, round_, sides[::-1][: self._seats])
