"""Picks the format that a plan asks for, and checks that it suits the game."""

import logging
from dataclasses import replace

from arena.api.errors import UsageError
from arena.api.game import AnyGame
from arena.tournament.formats.format import Format
from arena.tournament.formats.gauntlet import Gauntlet
from arena.tournament.formats.knockout import EXTRA_PAIRS, Knockout, stages_for
from arena.tournament.formats.ladder import Carried, Ladder
from arena.tournament.formats.round_robin import RoundRobin
from arena.tournament.formats.sample import Sample
from arena.tournament.formats.spsa import Spsa
from arena.tournament.formats.swiss import Swiss
from arena.tournament.labels import find_entrant
from arena.tournament.plan import MAX_LEAD, Plan, Sprt, references_in

log = logging.getLogger("arena")


def format_of(plan: Plan, seats: int, carried: Carried = frozenset()) -> Format:
    """The format of a resolved plan."""
    shape = len(plan.agents), seats, plan.rounds
    if plan.pairing == "swiss":
        return Swiss(len(plan.agents), plan.rounds, plan.seed or 0)
    if plan.pairing == "knockout":
        return Knockout(len(plan.agents), plan.rounds)
    if plan.tune:
        return Spsa(plan.tune, seats, plan.seed or 0)
    if plan.sprt:
        from arena.tournament.formats.sprt import SprtFormat  # It loads SciPy.

        return SprtFormat(*shape)
    named = (find_entrant(plan.entrants, text) for text in references_in(plan.gauntlet))
    references, fixed = list(dict.fromkeys(named)), plan.fixed_order
    whole = RoundRobin(*shape, fixed_order=fixed)
    if references:
        whole = Gauntlet(*shape, references, fixed_order=fixed)
    if plan.sample and plan.sample < whole.groups_per_round:
        return Sample(*shape, plan.sample, plan.seed or 0, references, fixed_order=fixed)
    caps = {place: each.rounds for place, each in enumerate(plan.entrants) if each.rounds}
    return Ladder(whole, carried, caps) if plan.ladder else whole


def most_rounds(plan: Plan, entrants: int) -> int:
    """How many rounds a plan may come to, each with an opening of its own."""
    if plan.pairing == "knockout":
        return stages_for(entrants) * (plan.rounds + EXTRA_PAIRS)
    return plan.rounds


def check_format(plan: Plan, game: AnyGame) -> None:
    """Refuse a format that does not suit the game, and a setting that is another format's."""
    if plan.pairing in ("swiss", "knockout") and game.players != 2:
        raise UsageError(
            f"--pairing {plan.pairing} is for two seats, and {game.name} has {game.players}",
            hint="drop it; --sample shortens a round robin",
        )
    if plan.seeded_by is not None and plan.pairing != "knockout":
        raise UsageError("only a knockout has seeds", hint="add --pairing knockout")
    if plan.ladder and not plan.name:
        raise UsageError("a ladder is found again by its name", hint="give it one with --name")
    if plan.withdraw and not plan.ladder:
        raise UsageError("only a ladder has entrants to withdraw", hint="drop withdraw")
    if any(each.rounds for each in plan.entrants) and not plan.ladder:
        raise UsageError(
            "only in a ladder has an entrant its own rounds",
            hint="set them for the whole tournament, at the top of a file",
        )
    if plan.method == "nash" and game.players == 1:
        raise UsageError(f"Nash averaging needs opponents, and {game.name} has one seat")
    if plan.pairing == "swiss" and game.ranked_by_payoff and plan.method != "nash":
        log.warning(
            f"{game.name} is ranked by mean payoff, which Swiss rounds even out by giving the "
            "strong stronger opponents; --sample is fairer"
        )


def settle_test(sprt: Sprt, game: AnyGame) -> Sprt:
    """A test with its default filled in. One that does not suit the game is refused."""
    if game.players > 2:
        raise UsageError(
            f"a sequential test plays pairs, and {game.name} has {game.players} seats",
            hint="play a fixed number of rounds with `arena run`",
        )
    if not (game.ranked_by_payoff or game.players == 1):
        if sprt.max_lead is not None:
            raise UsageError(
                f"{game.name} is ranked by wins, not by payoff", hint="drop --max-lead"
            )
        return sprt
    if sprt.model == "logistic":
        raise UsageError(
            f"{game.name} is ranked by payoff, not by wins", hint="use --model normalized"
        )
    if sprt.max_lead is not None:
        return sprt
    low, high = game.payoff_range
    if high - low <= MAX_LEAD:
        return replace(sprt, max_lead=float(high - low))
    log.warning(
        f"{game.name}'s payoffs have no bounds, so the test leaves out a loss too rare to have "
        "come up; bound them with --max-lead"
    )
    return sprt
