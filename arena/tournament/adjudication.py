"""A plan's settings for adjudication: their defaults, the referee's rules, and their scale."""

import logging
from collections.abc import Iterable
from dataclasses import replace

from arena.api.errors import UsageError
from arena.api.game import AnyGame
from arena.match.adjudication import Adjudication
from arena.tournament.choices import DRAW_MOVES, WIN_MOVES
from arena.tournament.plan import Plan
from arena_db.records import MatchRecord

log = logging.getLogger("arena")


def adjudication_of(plan: Plan) -> Adjudication | None:
    if plan.adjudicate_win is None and plan.adjudicate_draw is None:
        return None
    return Adjudication(
        plan.adjudicate_win,
        plan.win_moves or WIN_MOVES,
        plan.adjudicate_draw,
        plan.draw_moves or DRAW_MOVES,
        plan.draw_after or 0,
    )


def settle_adjudication(plan: Plan, game: AnyGame) -> Plan:
    """The plan with the defaults of its rules filled in. A rule that can't apply is refused."""
    if plan.adjudicate_win is None and plan.win_moves is not None:
        raise UsageError("--win-moves needs a threshold", hint="add --adjudicate-win VALUE")
    if plan.adjudicate_draw is None and (plan.draw_moves, plan.draw_after) != (None, None):
        flag = "--draw-after" if plan.draw_moves is None else "--draw-moves"
        raise UsageError(f"{flag} needs a threshold", hint="add --adjudicate-draw VALUE")
    if (rules := adjudication_of(plan)) is None:
        return plan
    if game.players != 2 or not game.zero_sum or game.ranked_by_payoff:
        raise UsageError(
            f"adjudication needs a game that one of two seats wins, and {game.name} is not one",
            hint="shorten its matches with --max-plies",
        )
    low, high = game.payoff_range
    if (rules.win or 0) > high or (rules.draw or 0) >= high:
        log.warning(
            f"the thresholds of adjudication are on the scale of the agents' values, which in "
            f"{game.name} usually run from {low:g} to {high:g}"
        )
    if rules.win is not None:
        plan = replace(plan, win_moves=rules.win_moves)
    if rules.draw is not None:
        plan = replace(plan, draw_moves=rules.draw_moves, draw_after=rules.draw_after)
    return plan


class ValueScales:
    """Warns where a threshold on the scale of the payoffs meets values on a larger scale.

    An evaluation that counts discs passes 0.6 with a lead of one disc.
    """

    def __init__(self, plan: Plan, game: AnyGame) -> None:
        self._threshold = plan.adjudicate_win or 0
        self._highest = game.payoff_range[1]
        self._warned: set[str] = set()

    def warn_of_mismatch(self, records: Iterable[MatchRecord]) -> None:
        """Once for each entrant."""
        if not 0 < self._threshold <= self._highest:
            return
        for record in records:
            for move in record.moves if record.ending == "adjudicated" else ():
                if move.seat is not None and move.value and abs(move.value) > self._highest:
                    self._warn(record.results[move.seat].agent, move.value)

    def _warn(self, label: str, value: float) -> None:
        if label not in self._warned:
            self._warned.add(label)
            log.warning(
                f"{label} reports a value of {value:g}, so --adjudicate-win {self._threshold:g} "
                "may end matches that are still open; give a threshold on that agent's scale"
            )
