"""The iterated prisoner's dilemma, with the payoffs of Axelrod's tournaments (1980)."""

from collections.abc import Sequence
from random import Random
from typing import Any

from arena_games.repeated.rounds import Repeated, Rounds

CHOICES = ("C", "D")
WORDS = {"cooperate": "C", "defect": "D"}
OPPOSITE = {"C": "D", "D": "C"}
PAYOFFS = {("C", "C"): (3, 3), ("C", "D"): (0, 5), ("D", "C"): (5, 0), ("D", "D"): (1, 1)}
SLIPS = {"no-slip": (), "slip-0": (0,), "slip-1": (1,), "slip-both": (0, 1)}
"""Chance's moves, and the seats whose choice each one reverses."""
MAX_NOISE = 0.5


class Dilemma(Repeated):
    """The iterated prisoner's dilemma: cooperate or defect, round after round.

    `noise` is the chance that a move comes out as its opposite. A noisy game is a hidden one,
    since a seat must not learn whether a defection was meant.
    """

    name = "dilemma"
    zero_sum = False
    ranked_by_payoff = True
    par = 2.25

    def __init__(self, rounds: int = 200, noise: float = 0.0) -> None:
        if not 0 <= noise <= MAX_NOISE:
            raise ValueError(f"noise runs from 0 to {MAX_NOISE}")
        super().__init__(rounds, worst=0, best=5)
        self.noise = noise
        self.chance = self.hidden = noise > 0

    def moves(self, state: Rounds) -> Sequence[str]:
        return tuple(SLIPS) if state.intended else CHOICES

    def weights(self, state: Rounds) -> list[float]:
        slip, steady = self.noise, 1 - self.noise
        return [slip ** len(seats) * steady ** (2 - len(seats)) for seats in SLIPS.values()]

    def play(self, state: Rounds, move: Any) -> Rounds:
        if state.intended:
            slipped, meant = SLIPS[move], enumerate(state.intended)
            move = [OPPOSITE[choice] if seat in slipped else choice for seat, choice in meant]
        elif self.noise:
            return state._replace(intended=tuple(move))
        return super().play(state, move)

    def round_payoffs(self, moves: Sequence[str]) -> tuple[int, int]:
        return PAYOFFS[moves[0], moves[1]]

    def view(self, state: Rounds, seat: int) -> Rounds:
        meant = enumerate(state.intended)
        return state._replace(intended=tuple(each if by == seat else "?" for by, each in meant))

    def sample(self, view: Rounds, rng: Random) -> Rounds:
        meant = (rng.choice(CHOICES) if each == "?" else each for each in view.intended)
        return view._replace(intended=tuple(meant))

    def move_seen(self, state: Rounds, move: str, seat: int) -> str:
        """A seat's choice is hidden. Chance's move is seen only as the two moves that came out."""
        if not state.intended:
            return "?"
        return ",".join(past[-1] for past in self.play(state, move).played)

    def read_move(self, state: Rounds, text: str) -> object:
        return super().read_move(state, WORDS.get(text.lower(), text))

    def draw_view(self, view: Rounds) -> str:
        return self.draw(view)
