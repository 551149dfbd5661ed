"""The horizon effect: an agent is content with a move, and at its next one sees the damage."""

from itertools import pairwise

from arena.api.game import AnyGame
from arena_db.records import MatchRecord, MoveRecord

COLLAPSE = 0.5
"""The fall that counts, where 1 is the step from an even game to a lost one."""


def collapses(game: AnyGame, record: MatchRecord) -> set[int]:
    """The plies after which the mover's own value collapsed. A game of chance has none."""
    plies = set()
    for seat in range(0 if game.chance else game.players):
        own = [move for move in record.moves if move.seat == seat]
        searched = [move for move in own if move.value is not None and move.depth]
        levels = _levels(searched, game.payoff_range[1])
        for (move, before), (_, after) in pairwise(zip(searched, levels, strict=True)):
            if after < 0 and before - after >= COLLAPSE and move.ends_in is None:
                plies.add(move.ply)
    return plies


def _levels(moves: list[MoveRecord], top: float) -> list[float]:
    """Values from -1 to 1. A proven one is a payoff, but an evaluation may be on any scale."""
    reach = max([top, *(abs(move.value or 0) for move in moves if move.ends_in is None)])
    return [(move.value or 0) / (reach if move.ends_in is None else top) for move in moves]
