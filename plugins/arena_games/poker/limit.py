"""One hand of fixed-limit poker: the deal, the betting and the showdown."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from random import Random
from typing import Any, NamedTuple

import arena
from arena_games.poker import drawing

UNSEEN = "?"
FOLD, CHECK, CALL, BET, RAISE = "fold", "check", "call", "bet", "raise"
LETTERS = {FOLD: "f", CHECK: "k", CALL: "c", BET: "b", RAISE: "r"}
ACTIONS = {"f": 0, "k": 1, "c": 1, "b": 2, "r": 2}
"""No position offers both of two moves that share an action."""

Cards = tuple[str, ...]


class Round(NamedTuple):
    """The rules of one round of betting."""

    board: int
    """The shared cards that lie face up during it."""
    bet: int
    cap: int
    """The most bets and raises."""


class Betting(NamedTuple):
    """The state of the betting, which every seat sees."""

    stakes: tuple[int, ...]
    """Each seat's chips in the pot."""
    live: tuple[int, ...]
    """The seats that have not folded."""
    waiting: tuple[int, ...]
    """The seats that are yet to act in this round, in order. Empty once the hand is over."""
    bets: int = 0
    round: int = 0
    history: str = ""
    """A letter for each action, with `/` between the rounds."""


class Table(NamedTuple):
    """A state, or a seat's view of one, in which the cards that it can't see are `?`."""

    hands: tuple[Cards, ...]
    board: Cards
    betting: Betting


class LimitPoker(arena.Game[Table, str]):
    """A variant sets these attributes and ranks the hands. Nobody runs out of chips."""

    chance = True
    hidden = True
    ranked_by_payoff = True
    max_plies = 500
    default_nodes = 2_000
    actions = 3

    deck: Cards
    hand_size = 1
    rounds: tuple[Round, ...]

    @abstractmethod
    def strength(self, hand: Cards, board: Cards) -> int:
        """The worth of a hand at the showdown. The highest takes the pot."""

    def opening(self) -> Betting:
        """The forced bets, and who acts first. Unless overridden, an ante of one chip."""
        seats = tuple(range(self.players))
        return Betting(stakes=(1,) * self.players, live=seats, waiting=seats)

    def seat_players(self, players: int) -> None:
        """Set the number of seats, and with it the most that one can lose or win."""
        self.players = players
        opening = self.opening()
        forced = max(opening.stakes) - opening.bets * self.rounds[0].bet
        most = forced + sum(each.bet * each.cap for each in self.rounds)
        self.payoff_range = (-most, most * (players - 1))

    def start(self) -> Table:
        return Table(((),) * self.players, (), self.opening())

    def to_move(self, state: Table) -> int:
        hands, board, betting = state
        if len(hands[-1]) < self.hand_size or len(board) < self.rounds[betting.round].board:
            return arena.CHANCE
        return (betting.waiting or betting.live)[0]

    def moves(self, state: Table) -> Sequence[str]:
        if (seat := self.to_move(state)) == arena.CHANCE:
            return self.unseen(state)
        betting = state.betting
        passive = (FOLD, CALL) if betting.stakes[seat] < max(betting.stakes) else (CHECK,)
        if betting.bets == self.rounds[betting.round].cap:
            return passive
        return (*passive, RAISE if betting.bets else BET)

    def play(self, state: Table, move: str) -> Table:
        hands, board, betting = state
        if move in LETTERS:
            return Table(hands, board, self._act(betting, move))
        if (seat := self._dealt_next(state)) is None:
            return Table(hands, (*board, move), betting)
        return Table((*hands[:seat], (*hands[seat], move), *hands[seat + 1 :]), board, betting)

    def _dealt_next(self, state: Table) -> int | None:
        """The seat that gets the next card, or None if it goes on the board."""
        sizes = [len(hand) for hand in state.hands]
        return sizes.index(sizes[-1]) if sizes[-1] < self.hand_size else None

    def _act(self, betting: Betting, action: str) -> Betting:
        stakes, live, waiting, bets, round_, history = betting
        seat, waiting, history = waiting[0], waiting[1:], history + LETTERS[action]
        if action == FOLD:
            live = tuple(other for other in live if other != seat)
        else:
            stake = max(stakes)
            if action in (BET, RAISE):
                stake, bets, place = stake + self.rounds[round_].bet, bets + 1, live.index(seat)
                waiting = live[place + 1 :] + live[:place]
            stakes = (*stakes[:seat], stake, *stakes[seat + 1 :])
        if len(live) == 1:
            waiting = ()
        elif not waiting and round_ + 1 < len(self.rounds):
            return Betting(stakes, live, live, 0, round_ + 1, history + "/")
        return Betting(stakes, live, waiting, bets, round_, history)

    def is_over(self, state: Table) -> bool:
        return not state.betting.waiting

    def payoffs(self, state: Table) -> list[float]:
        """Chips won less chips staked. Equal hands split the pot exactly."""
        stakes, winners = state.betting.stakes, state.betting.live
        if len(winners) > 1:
            strengths = {seat: self.strength(state.hands[seat], state.board) for seat in winners}
            best = max(strengths.values())
            winners = tuple(seat for seat in winners if strengths[seat] == best)
        share = sum(stakes) / len(winners)
        return [(share if seat in winners else 0.0) - stake for seat, stake in enumerate(stakes)]

    def unseen(self, table: Table) -> list[str]:
        """The cards of the deck that a state or a view doesn't show."""
        shown = set(table.board).union(*table.hands)
        return [card for card in self.deck if card not in shown]

    def view(self, state: Table, seat: int) -> Table:
        live = state.betting.live
        shown = live if self.is_over(state) and len(live) > 1 else ()
        hands = tuple(
            hand if owner == seat or owner in shown else (UNSEEN,) * len(hand)
            for owner, hand in enumerate(state.hands)
        )
        return Table(hands, state.board, state.betting)

    def sample(self, view: Table, rng: Random) -> Table:
        cards = rng.sample(self.unseen(view), sum(hand.count(UNSEEN) for hand in view.hands))
        hands = tuple(
            tuple(cards.pop() for _ in hand) if UNSEEN in hand else hand for hand in view.hands
        )
        return Table(hands, view.board, view.betting)

    def move_seen(self, state: Table, move: str, seat: int) -> str:
        return move if self._dealt_next(state) in (None, seat) else UNSEEN

    def observe(self, view: Table, seat: int) -> Any:
        """A row of flags: the seat, its cards, the board's, and each round's actions in order."""
        import numpy as np

        turns = self.players * (max(each.cap for each in self.rounds) + 1)
        betting = np.zeros((len(self.rounds), turns, len(set(ACTIONS.values()))))
        for round_, letters in enumerate(view.betting.history.split("/")):
            for turn, letter in enumerate(letters):
                betting[round_, turn, ACTIONS[letter]] = 1
        flags = [other == seat for other in range(self.players)]
        flags += [card in cards for cards in (view.hands[seat], view.board) for card in self.deck]
        return np.concatenate([flags, betting.ravel()], dtype=np.float32)

    def action_index(self, move: str) -> int:
        return ACTIONS[LETTERS[move]]

    def draw(self, state: Table) -> str:
        betting = state.betting
        lines = [f"board   {' '.join(state.board) or '-'}"] if self.rounds[-1].board else []
        for seat, hand in enumerate(state.hands):
            status = "" if seat in betting.live else ", folded"
            if betting.waiting and seat == self.to_move(state):
                status = ", to act"
            cards = " ".join(hand).ljust(3 * self.hand_size)
            lines.append(f"seat {seat}  {cards} staked {betting.stakes[seat]}{status}")
        return "\n".join([*lines, f"pot     {sum(betting.stakes)}"])

    def draw_view(self, view: Table) -> str:
        return self.draw(view)

    def picture(self, state: Table) -> arena.Picture | None:
        if type(self).draw is not LimitPoker.draw:
            return None  # A subclass's own drawing comes first.
        stakes, live, waiting, *_ = state.betting
        seats = []
        for seat, hand in enumerate(state.hands):
            status = f"staked {stakes[seat]}{'' if seat in live else ', folded'}"
            seats.append(drawing.hand(seat, hand, self.hand_size, status, live=seat in live))
        picture = drawing.table(state.board, self.rounds[-1].board, sum(stakes), seats)
        return picture if waiting else replace(picture, ending=self._ending_text(state))

    def _ending_text(self, state: Table) -> str:
        live = state.betting.live
        if len(live) == 1:
            folded = [f"seat {seat}" for seat in range(self.players) if seat not in live]
            return f"{' and '.join(folded)} folded."
        shown = [f"seat {s} shows {self._hand_text(state.hands[s], state.board)}" for s in live]
        return f"Showdown: {'; '.join(shown)}."

    def _hand_text(self, hand: Cards, board: Cards) -> str:
        return " ".join("".join(drawing.rank_and_suit(card)) for card in hand)
