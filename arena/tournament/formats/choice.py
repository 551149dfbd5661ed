"""Picks the format that a plan asks for."""

from arena.api.errors import UsageError
from arena.api.game import AnyGame
from arena.tournament.entrants import find_entrant
from arena.tournament.formats.format import Format
from arena.tournament.formats.gauntlet import Gauntlet
from arena.tournament.formats.round_robin import RoundRobin
from arena.tournament.formats.sample import Sample
from arena.tournament.plan import Plan, Sprt, references_in


def format_of(plan: Plan, game: AnyGame) -> Format:
    """The format of a resolved plan. One that does not suit the game is refused."""
    shape = len(plan.agents), game.players, plan.rounds
    if plan.sprt:
        from arena.tournament.formats.sprt import SprtFormat  # It loads SciPy.

        _check_testable(game, plan.sprt)
        return SprtFormat(*shape)
    named = (find_entrant(plan.entrants, text) for text in references_in(plan.gauntlet))
    references, fixed = list(dict.fromkeys(named)), plan.fixed_order
    whole = RoundRobin(*shape, fixed_order=fixed)
    if references:
        whole = Gauntlet(*shape, references, fixed_order=fixed)
    if plan.sample and plan.sample < whole.groups_per_round:
        return Sample(*shape, plan.sample, plan.seed or 0, references, fixed_order=fixed)
    return whole


def _check_testable(game: AnyGame, sprt: Sprt) -> None:
    if game.players > 2:
        raise UsageError(
            f"a sequential test plays pairs, and {game.name} has {game.players} seats",
            hint="play a fixed number of rounds with `arena run`",
        )
    if sprt.model == "logistic" and (game.ranked_by_payoff or game.players == 1):
        raise UsageError(
            f"{game.name} is ranked by payoff, not by wins", hint="use --model normalized"
        )
