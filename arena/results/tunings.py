"""A stored tuning: the path of its options, and how its result fared against the start."""

from typing import NamedTuple

from sqlalchemy import Connection

from arena.discovery.options import split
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


def tuning_of(connection: Connection, stored: StoredTournament) -> Tuning | None:
    """The tuning as far as it has been played, or None if the tournament is no tuning."""
    record = stored.record
    if (tune := from_json(record.plan).tune) is None:
        return None
    spsa = Spsa(tune, record.players, int(record.seed))
    spsa.schedule(ResultsSoFar(connection, stored.id))
    path, start = spsa.path, record.plan["agents"][START]["agent"]
    name, given = split(start)
    given |= option_texts(path.ranges, path.points[-1], stored.entrants[START].options)
    test = SequentialTest(Sprt(), ROLES[TUNED], ROLES[START], by_payoff=record.ranked_by_payoff)
    test.count_stored(connection, stored.id, after=tune.pairs)
    tested, scale = test.report(), "nelo" if record.ranked_by_payoff else "elo"
    values = zip(path.ranges, path.points[-1], strict=True)
    outcome = {
        "tournament": stored.id,
        "agent": f"{name}:{','.join(map('='.join, given.items()))}",
        "start": start,
        **{f"elo{end}": tested[f"{scale}{end}"] for end in ("", "_low", "_high")},
        "model": "normalized" if record.ranked_by_payoff else "logistic",
        "verdict": _verdict(tested[f"{scale}_low"], tested[f"{scale}_high"]),
        "options": {each.name: each.rounded(value) for each, value in values},
        "pairs": path.pairs,
        "test_pairs": tested["pairs"],
        "repeats": tested["repeats"],
    }
    return Tuning(path, outcome)


def _verdict(low: float | None, high: float | None) -> str | None:
    if low is None or high is None:
        return None
    return "better" if low > 0 else "worse" if high < 0 else "inconclusive"
