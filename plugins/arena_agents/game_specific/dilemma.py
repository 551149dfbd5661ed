"""Five classic strategies for the iterated prisoner's dilemma."""

from abc import abstractmethod
from collections.abc import Sequence

import arena


class Strategy(arena.Agent):
    """A rule that looks only at the moves so far."""

    games = ("dilemma",)

    @abstractmethod
    def cooperates(self, own: Sequence[str], other: Sequence[str]) -> bool:
        """Whether to cooperate, given both seats' moves as they came out, oldest first."""

    def choose(self, turn: arena.Turn) -> str:
        played = turn.view.played
        turn.stats.nodes, turn.stats.depth = 1, 0
        return "C" if self.cooperates(played[turn.seat], played[1 - turn.seat]) else "D"


class TitForTat(Strategy):
    """Cooperates first, then copies the other's last move (Rapoport, 1980)."""

    name = "tit_for_tat"

    def cooperates(self, own: Sequence[str], other: Sequence[str]) -> bool:
        return not other or other[-1] == "C"


class Grudger(Strategy):
    """Cooperates until the other defects once, and never again (Friedman, 1971)."""

    name = "grudger"

    def cooperates(self, own: Sequence[str], other: Sequence[str]) -> bool:
        return "D" not in other


class Pavlov(Strategy):
    """Win-stay, lose-shift: cooperates after equal moves (Nowak and Sigmund, 1993)."""

    name = "pavlov"

    def cooperates(self, own: Sequence[str], other: Sequence[str]) -> bool:
        return own[-1:] == other[-1:]


class AlwaysCooperate(Strategy):
    """Cooperates whatever happens."""

    name = "always_cooperate"

    def cooperates(self, own: Sequence[str], other: Sequence[str]) -> bool:
        return True


class AlwaysDefect(Strategy):
    """Defects whatever happens."""

    name = "always_defect"

    def cooperates(self, own: Sequence[str], other: Sequence[str]) -> bool:
        return False
