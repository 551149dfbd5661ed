"""A simultaneous game played for a known number of rounds. The payoff is the total."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import arena
from arena_games.repeated import drawing

MAX_ROUNDS = 10_000
SHOWN_ROUNDS = 30
PICTURED_ROUNDS, PICTURED_QUANTITIES = 10, 5


class Rounds(NamedTuple):
    played: tuple[tuple[Any, ...], ...]
    """Each seat's moves so far, oldest first."""
    scores: tuple[float, ...]
    intended: tuple[Any, ...] = ()
    """This round's moves, while chance may still change them."""


class Repeated(arena.Game[Rounds, Any]):
    """A variant gives one round's moves and payoffs."""

    simultaneous = True
    default_nodes = 500
    par: float
    """A typical payoff for one round, which `evaluate` assumes for the rounds to come."""

    def __init__(self, rounds: int, worst: float, best: float) -> None:
        """`worst` and `best` bound a seat's payoff in one round."""
        if not 1 <= rounds <= MAX_ROUNDS:
            raise ValueError(f"rounds runs from 1 to {MAX_ROUNDS}")
        self.rounds = rounds
        self.payoff_range = (rounds * worst, rounds * best)
        self.max_plies = 2 * rounds * (self.players + 1)

    @abstractmethod
    def round_payoffs(self, moves: Sequence[Any]) -> Sequence[float]:
        """What each seat earns in a round with these moves."""

    def start(self) -> Rounds:
        return Rounds(((),) * self.players, (0,) * self.players)

    def to_move(self, state: Rounds) -> int:
        return arena.CHANCE if state.intended else arena.SIMULTANEOUS

    def play(self, state: Rounds, move: Any) -> Rounds:
        return self._record(state, move)

    def _record(self, state: Rounds, moves: Sequence[Any]) -> Rounds:
        earned = self.round_payoffs(moves)
        return Rounds(
            tuple((*past, own) for past, own in zip(state.played, moves, strict=True)),
            tuple(score + gain for score, gain in zip(state.scores, earned, strict=True)),
        )

    def is_over(self, state: Rounds) -> bool:
        return len(state.played[0]) == self.rounds

    def payoffs(self, state: Rounds) -> Sequence[float]:
        return state.scores

    def evaluate(self, state: Rounds, seat: int) -> float:
        return state.scores[seat] + self.par * (self.rounds - len(state.played[0]))

    def position_text(self, state: Rounds) -> str | None:
        if state.intended:
            return None
        return "/".join(",".join(map(self.move_text, past)) or "-" for past in state.played)

    def read_position(self, text: str) -> Rounds:
        seats = [[] if past == "-" else past.split(",") for past in text.strip().split("/")]
        if len(seats) != self.players or len({len(past) for past in seats}) > 1:
            raise ValueError(
                f"write {self.players} equally long lists of moves, with commas between the moves "
                "and / between the seats"
            )
        if len(seats[0]) > self.rounds:
            raise ValueError(f"the game has only {self.rounds} rounds")
        state = self.start()
        for texts in zip(*seats, strict=True):
            state = self._record(state, [self.read_move(state, each) for each in texts])
        return state

    def draw(self, state: Rounds) -> str:
        lines = [f"after round {len(state.played[0])} of {self.rounds}"]
        for seat, (past, score) in enumerate(zip(state.played, state.scores, strict=True)):
            lines.append(f"seat {seat:<2} {score:>9.7g}  {self.recent(past)}".rstrip())
        return "\n".join(lines)

    def picture(self, state: Rounds) -> arena.Picture | None:
        methods = type(self).draw, type(self).recent
        if not all(method.__module__.startswith(f"{__package__}.") for method in methods):
            return None  # A subclass's own drawing comes first.
        columns = PICTURED_QUANTITIES if self.continuous else PICTURED_ROUNDS
        moves = [[self._cell_text(move) for move in past[-columns:]] for past in state.played]
        played = len(state.played[0])
        picture = drawing.picture(moves, state.scores, played, self.rounds, columns)
        ending = f"Round {played} was the last." if played == self.rounds else ""
        return replace(picture, ending=ending)

    def _cell_text(self, move: Any) -> str:
        return ",".join(f"{x:.4g}" for x in move) if self.continuous else self.move_text(move)

    def recent(self, past: Sequence[Any]) -> str:
        """The end of a seat's moves, short enough for one line."""
        shown = "".join(past[-SHOWN_ROUNDS:])
        return f"...{shown}" if len(past) > SHOWN_ROUNDS else shown
