"""Ends a match early, when the values that both agents report agree on its result."""

from collections.abc import Sequence
from typing import NamedTuple

from arena.api.game import AnyGame
from arena.match import scoring
from arena_db.records import MoveRecord

_LOSING, _LEVEL, _WINNING = -1, 0, 1


class Adjudication(NamedTuple):
    """The rules for a zero-sum game of two seats. A threshold of None turns its rule off."""

    win: float | None
    win_moves: int
    draw: float | None
    draw_moves: int
    draw_after: int


class Adjudicator:
    """Follows one match, and counts for how many moves in a row each seat has held its opinion."""

    def __init__(self, rules: Adjudication, game: AnyGame) -> None:
        self._rules = rules
        self._game = game
        self._read = 0
        self._opinions: list[int | None] = [None, None]
        self._streaks = [0, 0]

    def payoffs(self, moves: Sequence[MoveRecord]) -> Sequence[float] | None:
        """The payoffs that both agents agree on after the match's moves so far, if there are any.

        A win is given only on the loser's own move, so that the winner can't claim a position
        which the loser has not seen.
        """
        movers = set()
        for move in moves[self._read :]:
            if move.seat is not None:
                movers.add(move.seat)
                self._note(move.seat, self._opinion(move))
        self._read = len(moves)
        rules, opinions, streak = self._rules, self._opinions, min(self._streaks)
        if opinions == [_LEVEL, _LEVEL] and streak >= rules.draw_moves:
            return scoring.level_payoffs(self._game)
        is_agreed = set(opinions) == {_LOSING, _WINNING} and streak >= rules.win_moves
        if is_agreed and opinions.index(_LOSING) in movers:
            low, high = self._game.payoff_range
            return [float(high if opinion == _WINNING else low) for opinion in opinions]
        return None

    def _opinion(self, move: MoveRecord) -> int | None:
        rules, value = self._rules, move.value
        if value is None:
            return None
        if rules.win is not None and abs(value) >= rules.win:
            return _WINNING if value > 0 else _LOSING
        if rules.draw is not None and abs(value) <= rules.draw and move.ply > rules.draw_after:
            return _LEVEL
        return None

    def _note(self, seat: int, opinion: int | None) -> None:
        self._streaks[seat] = self._streaks[seat] + 1 if opinion == self._opinions[seat] else 1
        self._opinions[seat] = opinion
