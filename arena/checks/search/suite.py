"""Asks an agent for its move in each case, and stops each check at its smallest failing tree."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache

from arena.api.errors import UsageError
from arena.api.game import AnyGame, legal_moves
from arena.api.limits import Limits, settle_limits
from arena.api.traits import Trait
from arena.checks import CheckResult
from arena.checks.search import Algorithm, cases, judge, trees
from arena.checks.search.cases import Case
from arena.checks.search.drawing import draw
from arena.checks.search.judge import Fault
from arena.checks.search.visits import Visits
from arena.discovery.manifest import PluginInfo
from arena.discovery.sources import DISTRIBUTION, Source
from arena.discovery.spec import Spec, prepared_game
from arena.match.clock import Clock, advice_on_ignoring
from arena.match.player import RECORDED, MoveRequest, Seeds
from arena.match.referee import take_seat
from arena.match.spec import ResolvedEntrant
from arena.match.steps import seen_by, texts_of
from arena.process.forfeit import Forfeit
from arena.process.isolation import Isolation
from arena.text.commands import quote

Judge = Callable[[Case, Visits], Fault | None]

_TREES = Source("checks", f"{DISTRIBUTION} checks", trees.__name__)
_PLAIN, _WITH_CHANCE = (
    Spec("game", each.name, _TREES, (), each.name)
    for each in (trees.SmallTree, trees.SmallChanceTree)
)


def objection_to(algorithm: Algorithm, game: AnyGame) -> str | None:
    """Why the algorithm can't be checked in this game, if it can't."""
    allowed = Trait.CHANCE | Trait.SOLO if algorithm == "expectiminimax" else Trait.NONE
    beyond = game.traits & ~allowed
    return f"{algorithm} is not for {game.name}, a {beyond} game" if beyond else None


class _CantPlay(Exception):
    """The agent raised an error in a small tree. It may be written for the real game alone."""


@dataclass(frozen=True)
class SearchCheck:
    algorithm: Algorithm
    game: Spec
    limits: Limits
    isolation: Isolation
    seed: int = 0

    def __post_init__(self) -> None:
        if reason := objection_to(self.algorithm, prepared_game(self.game, "referee")):
            raise UsageError(reason, hint="name another game")

    def run(self, agent: Spec, info: PluginInfo) -> list[CheckResult]:
        """A problem's first line names the fault, and the rest draws the tree."""
        options = frozenset(each.name for each in info.options)
        results = []
        for name, game, tried, judge_ in self._checks():
            try:
                problem = self._first_problem(agent, options, game, tried, judge_)
            except _CantPlay:
                continue
            results.append(CheckResult(f"{agent.text} as {self.algorithm}", name, problem))
            if problem:
                break
        return results

    def _checks(self) -> Iterator[tuple[str, Spec, Sequence[Case], Judge]]:
        rules = prepared_game(self.game, "referee")
        if rules.players > 1:
            yield "evaluated trees", _PLAIN, cases.evaluated_trees(self.seed), self._in_evaluated
            yield "finished trees", _PLAIN, cases.finished_trees(self.seed), self._in_finished
        if self.algorithm == "expectiminimax":
            tried = cases.chance_trees(self.seed, rules.players > 1)
            yield "trees with chance", _WITH_CHANCE, tried, self._in_finished
        in_game = self._in_chance_game if rules.chance else self._in_endgame
        yield self.game.text, self.game, cases.endgames(rules, self.seed), in_game

    def _in_evaluated(self, case: Case, visits: Visits) -> Fault | None:
        """With an evaluation of its own, an agent shows only its depth here."""
        fault = judge.wrong_depth(case, visits)
        return fault or (self._in_finished(case, visits) if visits.uses_evaluation else None)

    def _in_finished(self, case: Case, visits: Visits) -> Fault | None:
        if not visits.deepest:
            return judge.depth_fault(case, 0)
        fault = judge.wrong_move(case, visits) or judge.unproven_move(case, visits)
        return fault or self._wrong_pruning(case, visits)

    def _in_endgame(self, case: Case, visits: Visits) -> Fault | None:
        """A search may stop short of the depth once it has found a win."""
        if not visits.deepest and case.root.value != 1:
            return judge.depth_fault(case, 0)
        fault = judge.wrong_move(case, visits) or self._wrong_pruning(case, visits)
        if fault and visits.deepest != case.depth:
            return judge.depth_fault(case, visits.deepest)
        return fault

    def _in_chance_game(self, case: Case, visits: Visits) -> Fault | None:
        if not visits.deepest:
            return judge.depth_fault(case, 0)
        return judge.missing_outcome(case, visits)

    def _wrong_pruning(self, case: Case, visits: Visits) -> Fault | None:
        if self.algorithm == "minimax":
            return judge.missing_visit(case, visits)
        return judge.missed_cutoff(case, visits) if self.algorithm == "alphabeta" else None

    def _first_problem(
        self, agent: Spec, options: frozenset[str], game: Spec, tried: Sequence[Case], judge_: Judge
    ) -> str | None:
        for case in tried:
            try:
                visits = self._ask(
                    _entrant(agent, options, game, self.limits, case.depth), game, case
                )
            except Forfeit as failure:
                if failure.kind == "crash" and game is not self.game:
                    raise _CantPlay from None
                # The referee's advice is a time limit, which this check refuses.
                advice = advice_on_ignoring("--depth")
                message = failure.message.replace(advice, "stop at turn.budget.depth")
                return f"at depth {case.depth}{_place(game, case)}: {message}"
            if fault := judge_(case, visits):
                return f"{fault.problem}{_place(game, case)}\n{draw(case, visits, fault)}"
        return None

    def _ask(self, entrant: ResolvedEntrant, spec: Spec, case: Case) -> Visits:
        game, clock = prepared_game(spec, "referee"), Clock(entrant.limits)
        state, mover = case.root.state, case.root.mover
        news = [(seat, text) for taken in case.line for seat, text in seen_by(game, taken, mover)]
        request = MoveRequest(state, legal_moves(game, state, mover), news, clock.budget, RECORDED)
        seat = take_seat(spec, entrant, self.isolation)
        try:
            seat.start(mover, Seeds(self.seed, self.seed))
            reply = seat.choose(request, clock.allowance)
        finally:
            seat.finish(None)
        return Visits(case, game.move_text(reply.move), reply.trace)


@cache
def _entrant(
    agent: Spec, options: frozenset[str], game: Spec, limits: Limits, depth: int
) -> ResolvedEntrant:
    """Machine code calls no method of the game, so a search that could compile is told not to."""
    wanted = {
        name: value for name, value in (("depth", depth), ("compiled", False)) if name in options
    }
    limits = replace(limits, depth=depth, nodes=None, move_time=None, cpu_time=None, clock=None)
    settled = settle_limits(prepared_game(game, "referee"), limits)
    return ResolvedEntrant(agent.text, agent.with_options(**wanted), settled)


def _place(game: Spec, case: Case) -> str:
    moves = texts_of(prepared_game(game, "referee"), case.line)
    return f", after --moves {quote(' '.join(moves))}" if moves else ""
