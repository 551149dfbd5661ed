"""Plays an agent in real matches, twice, and reports what would cost it in a tournament."""

from collections.abc import Iterator, Sequence
from contextlib import closing

from arena.checks import Finding
from arena.discovery.recipe import Recipe
from arena.game import AnyGame
from arena.isolation import Isolation
from arena.limits import Limits, is_timed, settle_limits
from arena.match.spec import Contestant, MatchSpec
from arena.replay import Opening
from arena.tournament.verification import differences
from arena.workers.refereeing import REFEREEING
from arena.workers.worker import Worker
from arena_db.records import MatchRecord

_CHECKS = {"crash": "runs", "illegal": "legal moves", "timeout": "time", "memory": "memory"}
_MAX_PLIES = 200
_LABEL = "it"


def check_conduct(
    subject: str,
    agent: Recipe,
    sparring: Recipe,
    game: tuple[Recipe, AnyGame],
    limits: Limits,
    isolation: Isolation,
    seed: int,
) -> Iterator[Finding]:
    """It plays from every seat. The second time the order is reversed, in new processes."""
    recipe, rules = game
    own = Contestant(_LABEL, agent, settle_limits(rules, limits))
    other = Contestant("its opponent", sparring, settle_limits(rules, Limits(nodes=20)))
    specs = []
    for number in range(max(rules.players, 2)):
        seats = tuple(own if s == number % rules.players else other for s in range(rules.players))
        specs.append(
            MatchSpec(number, number, recipe, seats, Opening(), seed, _MAX_PLIES, isolation)
        )
    first = _play(specs)
    problems = dict(_forfeits(first))
    for kind, check in _CHECKS.items():
        if kind in problems or not problems:  # A forfeit leaves the other checks untried.
            yield Finding(subject, check, problems.get(kind))
    if not (problems or is_timed(limits)):
        pairs = zip(first, reversed(_play(specs[::-1])), strict=True)
        problem = next((text for pair in pairs for _, text in differences(*pair)), None)
        way_out = "use turn.rng, read no clock, and keep nothing between matches"
        yield Finding(subject, "repeats", problem and f"{problem}; {way_out}")


def _play(specs: Sequence[MatchSpec]) -> list[MatchRecord]:
    """Up to the first match that goes wrong: one timeout is slow enough."""
    records = []
    with closing(Worker(REFEREEING)) as worker:
        for record in worker.work(specs):
            records.append(record)
            if record.ending in ("forfeit", "error"):
                break
    return records


def _forfeits(records: Sequence[MatchRecord]) -> Iterator[tuple[str, str | None]]:
    for record in records:
        for entry in record.logs:
            if entry.seat is None:
                yield "crash", f"the match failed: {entry.message}"
            elif (result := record.results[entry.seat]).forfeit and result.agent == _LABEL:
                yield str(result.forfeit), entry.message
