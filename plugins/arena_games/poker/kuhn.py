"""Kuhn poker (Kuhn, 1950), and its form for three (Abou Risk and Szafron, 2010)."""

from arena_games.poker.limit import Cards, LimitPoker, Round


class Kuhn(LimitPoker):
    """The smallest poker: one card each, an ante of one chip and a single bet."""

    name = "kuhn"
    rounds = (Round(board=0, bet=1, cap=1),)

    def __init__(self, players: int = 2) -> None:
        if players not in (2, 3):
            raise ValueError("players is 2 or 3")
        self.deck = tuple("JQKA"[: players + 1])
        self.seat_players(players)

    def strength(self, hand: Cards, board: Cards) -> int:
        return self.deck.index(hand[0])
