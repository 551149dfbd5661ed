"""A plan's settings for adjudication: their defaults, and the rules that a referee is given."""

import logging
from dataclasses import replace

from arena.api.errors import UsageError
from arena.api.game import AnyGame
from arena.match.adjudication import Adjudication
from arena.tournament.choices import DRAW_MOVES, WIN_MOVES
from arena.tournament.plan import Plan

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
