"""A whole game in sequence form (von Stengel, 1996).

A sequence is a move at an information set. With perfect recall it also stands for all that its
seat did before, so a terminal state is described by the last sequence of each seat.
"""

import math
from itertools import product
from typing import Any, NamedTuple

import arena

MAX_STATES = 100_000
MAX_PLIES = 200
MAX_LINES = 100 * MAX_STATES
"""The limit on the product of one line's branching factors, to refuse a huge game at once."""

ROOT = 0
"""The empty sequence, which every seat starts from."""


class Untrainable(Exception):
    """CFR can't train on the game. The message says why."""


class InformationSet(NamedTuple):
    seat: int
    parent: int
    """The seat's sequence that leads here."""
    first: int
    """The sequence of its first move. The others follow."""
    moves: int
    level: int
    """How many moves the seat has made before."""


class Terminal(NamedTuple):
    state: Any
    chance_reach: float
    """The product of the probabilities of the chance outcomes that lead to the state."""
    sequences: tuple[int, ...]


def set_name(seat: int, view: Any) -> str:
    return f"{seat} {view!r}"


class SequenceForm:
    """A game's information sets and terminal states, from a traversal of its whole tree."""

    def __init__(self, game: arena.Game[Any, Any]) -> None:
        self.game = game
        self.sets: dict[str, InformationSet] = {}
        self.terminals: list[Terminal] = []
        self.levels = [0]
        """The length of each sequence."""
        self._states = 0
        self._traverse(game.start(), 1.0, (ROOT,) * game.players, plies=0, lines=1)

    def _traverse(
        self, state: Any, chance_reach: float, last: tuple[int, ...], plies: int, lines: int
    ) -> None:
        game = self.game
        self._states += 1
        if self._states > MAX_STATES or plies > MAX_PLIES or lines > MAX_LINES:
            raise Untrainable(f"it is too large: the limit is a tree of {MAX_STATES:,} states")
        if game.is_over(state):
            self.terminals.append(Terminal(state, chance_reach, last))
            return
        mover = game.to_move(state)
        if mover == arena.CHANCE:
            weights = game.weights(state)
            for outcome, weight in zip(game.moves(state), weights, strict=True):
                share = chance_reach * weight / sum(weights)
                self._traverse(
                    game.play(state, outcome), share, last, plies + 1, lines * len(weights)
                )
            return
        simultaneous = mover == arena.SIMULTANEOUS
        choices = []
        for seat in range(game.players) if simultaneous else (mover,):
            moves = game.moves_for(state, seat) if simultaneous else game.moves(state)
            first = self._information_set(state, seat, last[seat], len(moves)).first
            choices.append(list(enumerate(moves, first)))
        lines *= math.prod(map(len, choices))
        for choice in product(*choices):
            sequences, moves = zip(*choice, strict=True)
            after = sequences if simultaneous else (*last[:mover], *sequences, *last[mover + 1 :])
            child = game.play(state, moves if simultaneous else moves[0])
            self._traverse(child, chance_reach, after, plies + 1, lines)

    def _information_set(self, state: Any, seat: int, parent: int, moves: int) -> InformationSet:
        name = set_name(seat, self.game.view(state, seat))
        if name not in self.sets:
            level = self.levels[parent]
            self.sets[name] = InformationSet(seat, parent, len(self.levels), moves, level)
            self.levels += [level + 1] * moves
        if self.sets[name].parent != parent:
            raise Untrainable("a seat's view forgets its own earlier moves")
        return self.sets[name]
