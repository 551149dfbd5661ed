"""A stored tuning: the path of its options, and how its result fared against the start."""

from typing import NamedTuple

from sqlalchemy import Connection

from arena.discovery.options import split
from arena.ratings import pairs
from arena.tournament.formats.format import ResultsSoFar
from arena.tournament.formats.sequential_test import SequentialTest
from arena.tournament.formats.spsa import START, TUNED, Path, Spsa
from arena.tournament.plan import ROLES, Sprt, from_json
from arena.tournament.ranges import option_texts
from arena_db.queries.tournaments import StoredTournament
from arena_db.records import Row


class Tuning(NamedTuple):
    path: Path
    outcome: Row


class _Lead(NamedTuple):
    """The lead of the tuned values over the starting ones."""

    elo: float | None = None
    elo_low: float | None = None
    elo_high: float | None = None
    verdict: str | None = None


def tuning_of(connection: Connection, stored: StoredTournament) -> Tuning | None:
    """The tuning as far as it has been played, or None if the tournament is no tuning."""
    record = stored.record
    if (tune := from_json(record.plan).tune) is None:
        return None
    spsa = Spsa(tune, record.players, int(record.seed))
    spsa.schedule(ResultsSoFar(connection, stored.id))
    path, start = spsa.path, record.plan["agents"][START]["agent"]
    own, (name, given) = stored.entrants[START].options, split(start)
    given |= option_texts(path.ranges, path.points[-1], own)
    tuned = f"{name}:{','.join(map('='.join, given.items()))}"
    test = SequentialTest(Sprt(), ROLES[TUNED], ROLES[START], by_payoff=record.ranked_by_payoff)
    test.count_stored(connection, stored.id, after=tune.pairs)
    values = list(zip(path.ranges, path.points[-1], strict=True))
    is_unchanged = all(each.value_in(own) in (value, each.rounded(value)) for each, value in values)
    lead = _lead(test.tally(), by_payoff=record.ranked_by_payoff, is_unchanged=is_unchanged)
    tested = test.report()
    outcome = {
        "tournament": stored.id,
        "agent": start if lead.verdict == "worse" else tuned,
        "start": start,
        "tuned": tuned,
        **lead._asdict(),
        "model": "normalized" if record.ranked_by_payoff else "logistic",
        "options": {each.name: each.rounded(value) for each, value in values},
        "pairs": path.pairs,
        "test_pairs": tested["pairs"],
        "repeats": tested["repeats"],
    }
    return Tuning(path, outcome)


def _lead(tally: pairs.Tally, *, by_payoff: bool, is_unchanged: bool) -> _Lead:
    if not tally:
        return _Lead()
    if is_unchanged:  # The agent has played itself, so any lead in the test is luck.
        return _Lead(0.0, 0.0, 0.0, "unchanged")
    z = pairs.small_sample_z(tally)
    elo, low, high = pairs.normalized_elo(tally, z=z) if by_payoff else pairs.logistic_elo(tally, z)
    return _Lead(elo, low, high, "better" if low > 0 else "worse" if high < 0 else "inconclusive")
