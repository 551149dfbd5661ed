"""Leduc hold'em (Southey et al., 2005)."""

from arena_games.poker.limit import Cards, LimitPoker, Round

RANKS = "JQK"


class Leduc(LimitPoker):
    """Poker with six cards: one each, one shared, and two rounds of betting."""

    name = "leduc"
    deck = tuple(rank + suit for rank in RANKS for suit in "hs")
    rounds = (Round(board=0, bet=2, cap=2), Round(board=1, bet=4, cap=2))

    def __init__(self) -> None:
        self.seat_players(2)

    def strength(self, hand: Cards, board: Cards) -> int:
        """A pair beats any high card."""
        rank = hand[0][0]
        return len(RANKS) if rank == board[0][0] else RANKS.index(rank)

    def _hand_text(self, hand: Cards, board: Cards) -> str:
        is_pair = hand[0][0] == board[0][0]
        return super()._hand_text(hand, board) + (" (a pair)" if is_pair else "")
