"""Fixed-limit Texas hold'em. The last seat has the button."""

from arena_games.poker.hands import RANKS, kind_name, place
from arena_games.poker.limit import Betting, Cards, LimitPoker, Round

MAX_PLAYERS = 6
SMALL_BLIND, BIG_BLIND = 1, 2
CAP = 4

DECK = tuple(rank + suit for rank in RANKS for suit in "cdhs")


class Holdem(LimitPoker):
    """One hand of fixed-limit Texas hold'em, with blinds of 1 and 2 chips."""

    name = "holdem"
    deck = DECK
    hand_size = 2
    rounds = (
        Round(board=0, bet=BIG_BLIND, cap=CAP),
        Round(board=3, bet=BIG_BLIND, cap=CAP),
        Round(board=4, bet=2 * BIG_BLIND, cap=CAP),
        Round(board=5, bet=2 * BIG_BLIND, cap=CAP),
    )
    default_nodes = 1_000

    def __init__(self, players: int = 2) -> None:
        if not 2 <= players <= MAX_PLAYERS:
            raise ValueError(f"players runs from 2 to {MAX_PLAYERS}")
        self.seat_players(players)

    def prepare(self) -> None:
        self.strength(DECK[:2], DECK[2:7])

    def opening(self) -> Betting:
        """The big blind counts as the first bet. Between two, the button posts the small one."""
        seats = tuple(range(self.players))
        if self.players == 2:
            return Betting((BIG_BLIND, SMALL_BLIND), live=seats, waiting=(1, 0), bets=1)
        stakes = (SMALL_BLIND, BIG_BLIND) + (0,) * (self.players - 2)
        return Betting(stakes, live=seats, waiting=seats[2:] + seats[:2], bets=1)

    def strength(self, hand: Cards, board: Cards) -> int:
        return -place(hand + board)

    def _hand_text(self, hand: Cards, board: Cards) -> str:
        cards = super()._hand_text(hand, board)
        has_own_ranking = type(self).strength is not Holdem.strength
        return cards if has_own_ranking else f"{cards} ({kind_name(hand + board)})"
