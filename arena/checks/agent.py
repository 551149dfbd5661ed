"""Plays an agent in real matches, twice, and reports what would cost it in a tournament."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import chain
from random import Random

from arena.api.game import AnyGame
from arena.api.limits import Limits, is_timed, settle_limits
from arena.checks import CheckResult
from arena.discovery.catalog import Catalog
from arena.discovery.spec import Spec, build_trusted, prepared_game
from arena.executors.batches import Batches
from arena.executors.local import local_executor
from arena.executors.match_task import PLAY_MATCH
from arena.match.late_failures import LateFailures
from arena.match.spec import MatchSpec, ResolvedEntrant
from arena.process.fallbacks import Fallbacks
from arena.process.isolation import Isolation
from arena.tournament.random_openings import random_openings
from arena.tournament.verify import differences
from arena_db.records import MatchRecord

_CHECKS = {"crash": "runs", "illegal": "legal moves", "timeout": "time", "memory": "memory"}
_MAX_PLIES = 200
_LABEL = "it"
_SHORT = Limits(nodes=100, depth=2)


def check_agent(
    catalog: Catalog, agent: Spec, game: Spec, limits: Limits, isolation: Isolation, seed: int
) -> Iterator[CheckResult]:
    """The agent plays every seat from the game's openings, then again in reverse, in new processes.

    One that compiles its evaluation also plays with `compiled=false`, unless it has had the warning
    that it runs in Python.
    """
    rules, info = prepared_game(game, "referee"), catalog.info_of(agent)
    subject = f"{agent.text} in {game.text}"
    if reason := catalog.objection(info, rules):
        yield CheckResult(subject, "fits the game", reason)
        return
    sparring = catalog.experts("advise", rules)[-1]
    for each in (agent, sparring):
        if not each.source.is_drop_in:
            build_trusted(each).prepare(rules)
    own = ResolvedEntrant(_LABEL, agent, settle_limits(rules, limits))
    other = ResolvedEntrant("its opponent", sparring, settle_limits(rules, Limits(nodes=20)))
    specs, openings = [], random_openings(rules, rules.opening_plies, Random(seed))
    for number in range(max(rules.players, 2)):
        seats = tuple(own if s == number % rules.players else other for s in range(rules.players))
        terms = next(openings), seed, _MAX_PLIES, isolation
        specs.append(MatchSpec(number, number, game, seats, *terms))
    first = _play(specs)
    is_in_python = Fallbacks().relay_matches(first)
    LateFailures({_LABEL: agent.text}).warn(first)
    problems = dict(_forfeits(first))
    for kind, check in _CHECKS.items():
        if kind in problems or not problems:  # A forfeit leaves the other checks untried.
            yield CheckResult(subject, check, problems.get(kind))
    if not (problems or is_timed(limits)):
        pairs = zip(reversed(first), _play(specs[::-1]), strict=False)  # A forfeit ends it early.
        problem = next((text for pair in pairs for _, text in differences(*pair)), None)
        way_out = "use turn.rng, read no clock, and keep nothing between matches"
        yield CheckResult(subject, "repeats", problem and f"{problem}; {way_out}")
    compiles = info.evaluates_board and any(each.name == "compiled" for each in info.options)
    if compiles and not (problems or is_in_python):
        yield CheckResult(subject, "compiled", _unlike_python(specs, own, rules))


def _unlike_python(specs: Sequence[MatchSpec], own: ResolvedEntrant, game: AnyGame) -> str | None:
    """The first move whose search differs with `compiled=false`. Each search is short."""
    forms = []
    for is_compiled in (True, False):
        agent = own.agent.with_options(compiled=is_compiled)
        entrant = own._replace(agent=agent, limits=settle_limits(game, _SHORT))
        seated = [tuple(entrant if seat is own else seat for seat in s.seats) for s in specs]
        forms.append(_play([s._replace(seats=t) for s, t in zip(specs, seated, strict=True)]))
    for compiled, plain in zip(*forms, strict=False):
        for one, other in zip(compiled.moves, plain.moves, strict=False):
            found = [f"{m.move}, value {m.value}, {m.nodes} nodes" for m in (one, other)]
            if found[0] != found[1]:
                return f"ply {one.ply} is {found[0]}; with compiled=false it is {found[1]}"
    return next((f"with compiled=false, {text}" for _, text in _forfeits(forms[1])), None)


def _play(specs: Sequence[MatchSpec]) -> list[MatchRecord]:
    """Up to the first match that goes wrong: one timeout is slow enough."""
    records: list[MatchRecord] = []
    with closing(local_executor(PLAY_MATCH, jobs=1)) as executor:
        for spec in specs:
            records += chain.from_iterable(executor.run(Batches(iter([spec]), 1)))
            if records[-1].ending in ("forfeit", "error"):
                break
    return records


def _forfeits(records: Sequence[MatchRecord]) -> Iterator[tuple[str, str | None]]:
    for record in records:
        for entry in record.logs:
            if entry.seat is None:
                yield "crash", f"the match failed: {entry.message}"
            elif (result := record.results[entry.seat]).forfeit and result.agent == _LABEL:
                yield str(result.forfeit), entry.message
