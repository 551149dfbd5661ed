"""Hold'em by the share of the pot that a hand wins against random ones."""

from contextlib import suppress
from typing import Any

import arena
from arena_agents.simulation import limit_simulations

BOARD = 5
MAX_MARGIN = 1


class Equity(arena.Agent):
    """Estimates its equity from random deals; raises a good hand, and calls at fair pot odds.

    It raises when its share of the pot is `margin` of the way from an even share to all of it.
    """

    name = "equity"
    games = ("holdem",)

    def __init__(self, margin: float = 0.1) -> None:
        if not 0 <= margin <= MAX_MARGIN:
            raise ValueError(f"margin runs from 0 to {MAX_MARGIN}")
        self.margin = margin

    def choose(self, turn: arena.Turn) -> Any:
        betting = turn.view.betting
        even = 1 / len(betting.live)
        won, deals = 0.0, 0
        limit_simulations(turn)
        unseen = turn.game.unseen(turn.view)  # type: ignore[attr-defined]
        with suppress(arena.OutOfBudget):
            while True:
                turn.tick()
                won, deals = won + showdown(turn, unseen), deals + 1
        equity = won / deals if deals else even
        staked = betting.stakes[turn.seat]
        to_call = max(betting.stakes) - staked
        gain_by_staying = equity * (sum(betting.stakes) + to_call) - to_call
        if equity > even + self.margin * (1 - even):
            wanted = ["raise", "bet", "call"]
        else:
            wanted = ["check", "call" if gain_by_staying >= 0 else "fold"]
        move = next(move for move in wanted if move in turn.moves)
        turn.stats.nodes, turn.stats.depth, turn.stats.pv = deals, 0, [move]
        turn.stats.value = max(gain_by_staying, 0) - staked
        return move


def showdown(turn: arena.Turn, unseen: list[str]) -> float:
    """The seat's share of the pot, on one random deal of the other hands and the board."""
    game: Any = turn.game
    hands, board, betting = turn.view
    rivals = len(betting.live) - 1
    cards = tuple(turn.rng.sample(unseen, 2 * rivals + BOARD - len(board)))
    board += cards[2 * rivals :]
    own, sharers = game.strength(hands[turn.seat], board), 1
    for rival in range(rivals):
        theirs = game.strength(cards[2 * rival : 2 * rival + 2], board)
        if theirs > own:
            return 0
        sharers += theirs == own
    return 1 / sharers
