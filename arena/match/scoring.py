"""From how a match ended to each seat's payoff, place and outcome."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any

from arena.api.errors import ArenaError
from arena.api.game import AnyGame

TOLERANCE = 1e-9


def final_payoffs(game: AnyGame, state: Any) -> list[float]:
    """The game's own payoffs, held to what it declares."""
    given = game.payoffs(state)
    payoffs = [float(each) + 0.0 for each in (given if isinstance(given, Iterable) else ())]
    low, high = game.payoff_range
    if len(payoffs) != game.players:
        raise ArenaError(
            f"payoffs gave {given!r}", hint=f"give one number for each of {game.players} seats"
        )
    if not all(low - TOLERANCE <= payoff <= high + TOLERANCE for payoff in payoffs):
        raise ArenaError(
            f"payoffs gave {payoffs}, outside {game.payoff_range}", hint="set payoff_range"
        )
    return payoffs


def level_payoffs(game: AnyGame) -> list[float]:
    """For a match that reached the cap on its length: nothing for anyone, if the range has 0."""
    low, high = game.payoff_range
    return [float(min(max(0, low), high))] * game.players


def is_decided_by_forfeit(game: AnyGame, offenders: Collection[int]) -> bool:
    """Otherwise a random player takes the seat over, so that the others' results count."""
    return len(offenders) == game.players or (bool(offenders) and _is_duel(game))


def penalised(game: AnyGame, payoffs: Sequence[float], offenders: Collection[int]) -> list[float]:
    low = float(game.payoff_range[0])
    if offenders and _is_duel(game):
        payoffs = [float(game.payoff_range[1])] * 2
    return [low if seat in offenders else payoff for seat, payoff in enumerate(payoffs)]


def places(payoffs: Sequence[float], offenders: Collection[int]) -> list[int]:
    """From 1. Equal payoffs share a place, and a forfeit is behind even the lowest payoff."""
    merits = [(seat not in offenders, payoff) for seat, payoff in enumerate(payoffs)]
    return [1 + sum(other > merit for other in merits) for merit in merits]


def outcomes(ranking: Sequence[int], offenders: Collection[int]) -> list[str]:
    """First place is a win if it beats someone and is not shared, and otherwise a draw."""
    first = "win" if len(ranking) > 1 and ranking.count(1) == 1 else "draw"
    return [
        first if place == 1 and seat not in offenders else "loss"
        for seat, place in enumerate(ranking)
    ]


def _is_duel(game: AnyGame) -> bool:
    return game.players == 2 and game.zero_sum
