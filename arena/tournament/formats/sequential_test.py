"""The sequential test of two entrants. It reads their pairs in the schedule's order, so that it
stops at the same pair however many workers play them."""

import math
from collections import Counter
from collections.abc import Hashable, Sequence
from itertools import groupby

from sqlalchemy import Connection

from arena.api.errors import UsageError
from arena.ratings import leads, pairs
from arena.tournament.plan import Sprt, from_json
from arena_db.queries import scores, tournaments
from arena_db.records import MatchRecord, Row

MAX_UNINFORMATIVE_PAIRS = 50
"""After so many in a row that are errors or forced repeats, no evidence is to be had."""

MAX_FORFEITED_PAIRS = 5
"""An entrant that has forfeited every match of so many is broken, and not merely weak."""

CAP = "the test reached its cap"
REPEATS = "the matches only repeat"
ERRORS = "the matches keep ending in errors"

_PENTANOMIAL = (0.0, 0.25, 0.5, 0.75, 1.0)


class SequentialTest:
    """A round is a pair of matches. Its score is the first entrant's, which is the new one."""

    def __init__(self, sprt: Sprt, new: str, old: str, *, by_payoff: bool) -> None:
        self._sprt = sprt
        self._new, self._old = new, old
        self._by_payoff = by_payoff
        self._rounds = self._uninformative = 0
        self._llr = 0.0
        self._lower = math.log(sprt.beta / (1 - sprt.alpha))
        self._upper = math.log((1 - sprt.beta) / sprt.alpha)
        self._waiting: dict[int, MatchRecord] = {}
        self._leads: Counter[float] = Counter()
        # A repeat is held back until the agents play some opening in a second way, which shows
        # it to be a coincidence.
        self._repeats: Counter[float] = Counter()
        self._digests: dict[Hashable, list[int]] = {}
        self._has_varied = False
        self._always_forfeited = [new, old]
        self._seats = 2

    @classmethod
    def restore(cls, connection: Connection, tournament: int) -> "SequentialTest":
        """The test as its stored pairs leave it."""
        stored = tournaments.load(connection, tournament)
        sprt = from_json(stored.record.plan).sprt
        if sprt is None:
            raise UsageError(
                f"tournament {tournament} is no sequential test", hint="see its standings"
            )
        new, old = (entrant.agent for entrant in stored.entrants)
        test = cls(sprt, new, old, by_payoff=stored.record.ranked_by_payoff)
        test.count_stored(connection, tournament)
        return test

    def count_stored(self, connection: Connection, tournament: int, after: int = 0) -> None:
        """Count the whole pairs that come after so many rounds."""
        openings = scores.openings(connection, [tournament])
        for round_, group in groupby(scores.seats(connection, tournament), lambda seat: seat.round):
            seats = list(group)
            if round_ > after and len({seat.match for seat in seats}) == 2:
                self._count(openings[tournament, round_], seats)
        self._update_ratio()

    def admit(self, records: Sequence[MatchRecord]) -> list[MatchRecord]:
        """Take matches in any order, and give back those to store: the next whole pairs."""
        self._waiting |= {record.number: record for record in records}
        admitted: list[MatchRecord] = []
        while self.verdict is None:
            numbers = 2 * self._rounds + 1, 2 * self._rounds + 2
            if not all(number in self._waiting for number in numbers):
                break
            admitted += (pair := [self._waiting.pop(number) for number in numbers])
            seats = [
                scores.Seat(m.number, m.round, m.digest, r.agent, r.place, r.payoff, r.forfeit)
                for m in pair
                for r in m.results
            ]
            self._count(_opening(max(pair, key=lambda match: match.opening_plies)), seats)
            self._update_ratio()
        return admitted

    @property
    def verdict(self) -> str | None:
        if self.reason:
            return "inconclusive"
        return "H1" if self._llr >= self._upper else "H0" if self._llr <= self._lower else None

    @property
    def reason(self) -> str | None:
        """Why the test has ended without a decision, if it has."""
        is_decided = not self._lower < self._llr < self._upper
        is_capped = self._rounds >= self._sprt.max_pairs
        if self._always_forfeited and (
            is_decided or is_capped or self._rounds >= MAX_FORFEITED_PAIRS
        ):
            return f"{' and '.join(self._always_forfeited)} forfeited every match"
        if is_decided:
            return None
        if self._uninformative >= min(MAX_UNINFORMATIVE_PAIRS, self._sprt.max_pairs):
            return REPEATS if self._repeats.total() else ERRORS
        return CAP if is_capped else None

    @property
    def status(self) -> str:
        return f"LLR {self._llr:.2f} ({self._lower:.2f}, {self._upper:.2f})"

    def report(self) -> Row:
        sprt, tally, nothing = self._sprt, self.tally(), (None, None, None)
        has_elo = tally and not self._by_payoff
        elo = pairs.logistic_elo(tally) if has_elo else nothing
        nelo = pairs.normalized_elo(tally) if tally else nothing
        return {
            "new": self._new,
            "old": self._old,
            "verdict": self.verdict,
            "reason": self.reason,
            "llr": self._llr,
            "lower": self._lower,
            "upper": self._upper,
            "pairs": self._rounds,
            "repeats": self._repeats.total(),
            "pentanomial": None if self._by_payoff else [tally.get(s, 0) for s in _PENTANOMIAL],
            **dict(zip(("elo", "elo_low", "elo_high"), elo, strict=True)),
            **dict(zip(("nelo", "nelo_low", "nelo_high"), nelo, strict=True)),
            "los": pairs.superiority(tally) if tally else None,
            "model": sprt.model,
            "elo0": sprt.elo0,
            "elo1": sprt.elo1,
            "alpha": sprt.alpha,
            "beta": sprt.beta,
            "max_pairs": sprt.max_pairs,
            "max_lead": sprt.max_lead,
        }

    def _count(self, opening: Hashable, seats: Sequence[scores.Seat]) -> None:
        self._rounds += 1
        self._uninformative += 1
        self._seats = len(seats) // 2
        played = {seat.agent for seat in seats if not seat.forfeit}
        self._always_forfeited = [each for each in self._always_forfeited if each not in played]
        if (lead := self._lead(seats)) is None:
            return
        is_known, digests = opening in self._digests, [seat.digest for seat in seats]
        self._has_varied |= self._digests.setdefault(opening, digests) != digests
        self._repeats[lead] += 1
        if self._has_varied:
            self._leads += self._repeats
            self._repeats.clear()
        elif not is_known:
            self._repeats[lead] -= 1
            self._leads[lead] += 1
        else:
            return
        self._uninformative = 0

    def _lead(self, seats: Sequence[scores.Seat]) -> float | None:
        """The new entrant's over a pair, in places or in payoff. A match in error voids it."""
        lead = 0.0
        for seat in seats:
            if seat.place is None or seat.payoff is None:
                return None
            merit = seat.payoff if self._by_payoff else -seat.place
            lead += merit if seat.agent == self._new else -merit
        return float(f"{lead:.2g}")  # Few distinct values keep the ratio cheap.

    def tally(self) -> pairs.Tally:
        """Leads as scores. Payoffs take any scale, since the normalized model ignores it."""
        widest = max(map(abs, self._leads), default=0) if self._by_payoff else 2
        return {pairs.LEVEL + lead / (2 * widest or 1): n for lead, n in self._leads.items()}

    def _update_ratio(self) -> None:
        if not self._leads:
            return
        sprt = self._sprt
        if sprt.max_lead is None:
            self._llr = pairs.log_likelihood_ratio(
                self.tally(), sprt.elo0, sprt.elo1, normalized=sprt.model == "normalized"
            )
        else:
            reach = self._seats * sprt.max_lead  # Two seats meet twice in a pair, and one once.
            self._llr = leads.log_likelihood_ratio(self._leads, sprt.elo0, sprt.elo1, reach)


def _opening(match: MatchRecord) -> Hashable:
    """In the form that `scores.openings` gives."""
    return match.position, "\n".join(m.move for m in match.moves[: match.opening_plies]) or None
