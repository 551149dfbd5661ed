"""Numbers a `BoardGame`'s moves, by the forms that they take in some seeded random matches."""

import math
from collections.abc import Iterator
from contextlib import suppress
from random import Random
from typing import Any

from arena.api.errors import UsageError
from arena.api.game import AnyGame

_MATCHES, _PLIES = 50, 2_000


class ActionSpace:
    """A block of actions for each form of move, with an axis for each number in the move.

    An axis is as long as the board's rows, its columns or its cells, whichever first holds all that
    was seen there. So a square that never came up has an action too.
    """

    def __init__(self, game: AnyGame, shape: tuple[int, int], pass_move: Any) -> None:
        self._name, self._pass = game.name, pass_move
        seen: dict[str, list[list[int]]] = {} if pass_move is None else {"None": [[]]}
        for move in _sample_moves(game):
            form, numbers = self._parts(move)
            seen.setdefault(form, []).append(numbers)
        self.size = 0
        self._blocks: dict[str, tuple[int, list[range]]] = {}
        for form in sorted(seen, key=lambda form: (not seen[form][0], form)):
            axes = [_axis(values, shape) for values in zip(*seen[form], strict=True)]
            self._blocks[form] = self.size, axes
            self.size += math.prod(map(len, axes))

    def index(self, move: Any) -> int:
        form, numbers = self._parts(move)
        try:
            (first, axes), place = self._blocks[form], 0
            for number, axis in zip(numbers, axes, strict=True):
                place = place * len(axis) + axis.index(number)
        except (KeyError, ValueError):
            raise UsageError(
                f"{self._name}'s move {move!r:.40} is unlike any in its random matches",
                hint="define `actions` and `action_index`",
            ) from None
        return first + place

    def _parts(self, move: Any) -> tuple[str, list[int]]:
        numbers: list[int] = []
        return _form(None if move == self._pass else move, numbers), numbers


def _form(move: Any, numbers: list[int]) -> str:
    """The move with `#` for each number, which is added to `numbers`."""
    if isinstance(move, tuple):
        return f"({','.join([_form(part, numbers) for part in move])})"
    if move is None or isinstance(move, str):
        return repr(move)
    numbers.append(move)
    return "#"


def _axis(values: tuple[int, ...], shape: tuple[int, int]) -> range:
    low, high, cells = min(values), max(values), math.prod(shape)
    reach = max(high, -low)
    # The longer ones are for a number that counts from 1, or that packs two cells.
    lengths = sorted([*shape, max(shape) + 1, cells, cells + 1, cells**2])
    length = next((each for each in lengths if each > reach), 2 ** reach.bit_length())
    return range(1 - length if low < 0 else 0, length)


def _sample_moves(game: AnyGame) -> set[Any]:
    moves: set[Any] = set()
    with suppress(Exception):  # The game's own fault, which the referee will meet in its turn.
        for _, legal in zip(range(_PLIES), _choices(game), strict=False):
            moves.update(legal)
    return moves


def _choices(game: AnyGame) -> Iterator[Any]:
    rng = Random(0)
    for _ in range(_MATCHES):
        state = game.start()
        while not game.is_over(state):
            yield (legal := game.moves(state))
            state = game.play(state, rng.choice(legal))
