"""Repeated rock-paper-scissors."""

from collections.abc import Sequence

from arena_games.repeated.rounds import Repeated, Rounds

THROWS = ("R", "P", "S")
WORDS = {"rock": "R", "paper": "P", "scissors": "S"}
BEATS = {"R": "S", "P": "R", "S": "P"}


class RockPaperScissors(Repeated):
    """Repeated rock-paper-scissors; the payoff is rounds won less rounds lost."""

    name = "rps"
    par = 0

    def __init__(self, rounds: int = 100) -> None:
        super().__init__(rounds, worst=-1, best=1)

    def moves(self, state: Rounds) -> Sequence[str]:
        return THROWS

    def round_payoffs(self, moves: Sequence[str]) -> tuple[int, int]:
        first, second = moves
        lead = (BEATS[first] == second) - (BEATS[second] == first)
        return lead, -lead

    def read_move(self, state: Rounds, text: str) -> object:
        return super().read_move(state, WORDS.get(text.lower(), text))
