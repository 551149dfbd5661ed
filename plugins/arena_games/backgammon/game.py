"""The rules of backgammon, without the cube. Seat 0 is x, and moves first."""

import ctypes
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import arena
from arena.kernel import compiled
from arena_games.backgammon import drawing, evaluation, notation, plays, position
from arena_games.backgammon.plays import BAR, CHECKERS, HOME, OFF
from arena_games.backgammon.position import Position, Roll

START = position.read_position("24:2,13:5,8:3,6:5 24:2,13:5,8:3,6:5 x opening")
OPENING_ROLLS = tuple((high, low) for high in range(2, 7) for low in range(1, high))
ROLLS = OPENING_ROLLS + tuple((die, die) for die in range(1, 7))
WEIGHTS = tuple(1 if high == low else 2 for high, low in ROLLS)
WIN, GAMMON, BACKGAMMON = 1, 2, 3

Move = int | Roll
Plays = ctypes.c_int64 * plays.MAX_PLAYS


@cache
def native() -> tuple[Callable[..., int], Callable[..., float]]:
    """The compiled functions, typed to take a position's bytes without a copy."""
    text, word = ctypes.c_char_p, ctypes.c_int64
    functions: Any = compiled(plays.list_plays), compiled(evaluation.evaluate)
    return (
        ctypes.cast(functions[0], ctypes.PYFUNCTYPE(word, text, word, word, Plays)),
        ctypes.cast(functions[1], ctypes.PYFUNCTYPE(ctypes.c_double, text)),
    )


def packed(state: Position) -> bytes:
    """The mover's counts, the other side's, and padding to a whole number of words."""
    return state.checkers[state.mover] + state.checkers[1 - state.mover] + b"\0\0\0\0"


class Backgammon(arena.Game[Position, Move]):
    """Race fifteen checkers home and off; a gammon counts double, a backgammon triple."""

    name = "backgammon"
    chance = True
    payoff_range = (-BACKGAMMON, BACKGAMMON)
    max_plies = 10_000
    default_nodes = 400

    def prepare(self) -> None:
        native()

    def start(self) -> Position:
        return START

    def to_move(self, state: Position) -> int:
        return state.mover if state.dice else arena.CHANCE

    def moves(self, state: Position) -> Sequence[Move]:
        if not state.dice:
            return OPENING_ROLLS if state.opening else ROLLS
        list_plays, _ = native()
        out: Any = Plays()
        found: list[int] = out[: list_plays(packed(state), *state.dice, out)]
        return found

    def weights(self, state: Position) -> Sequence[int]:
        return WEIGHTS[: len(self.moves(state))]

    def play(self, state: Position, move: Move) -> Position:
        checkers, mover, _, _ = state
        if isinstance(move, tuple):
            return Position(checkers, mover, move)
        own, other = bytearray(checkers[mover]), bytearray(checkers[1 - mover])
        for source, target, hit in notation.steps(move):
            own[source] -= 1
            own[target] += 1
            if hit:
                other[BAR - target] = 0
                other[BAR] += 1
        sides = (bytes(other), bytes(own)) if mover else (bytes(own), bytes(other))
        return Position(sides, 1 - mover)

    def is_over(self, state: Position) -> bool:
        return state.checkers[1 - state.mover][OFF] == CHECKERS

    def payoffs(self, state: Position) -> tuple[int, int]:
        loser = state.checkers[state.mover]
        stranded = any(loser[BAR - HOME :])
        points = WIN if loser[OFF] else BACKGAMMON if stranded else GAMMON
        return (points, -points) if state.mover else (-points, points)

    def evaluate(self, state: Position, seat: int) -> float:
        """The value stays below that of a plain win, so that a search never puts off winning."""
        _, evaluate = native()
        equity = evaluate(packed(state))
        return equity if seat == state.mover else -equity

    def move_text(self, move: Move) -> str:
        return "{}-{}".format(*move) if isinstance(move, tuple) else notation.play_text(move)

    def read_move(self, state: Position, text: str) -> Move:
        if state.dice:
            return notation.read_play(text, [m for m in self.moves(state) if isinstance(m, int)])
        dice = sorted(text.strip().removesuffix(":").replace("-", ""), reverse=True)
        return super().read_move(state, "-".join(dice) if len(dice) == 2 else text)

    def position_text(self, state: Position) -> str:
        return position.position_text(state)

    def read_position(self, text: str) -> Position:
        return position.read_position(text)

    def board(self, state: Position) -> list[list[str]]:
        return drawing.board(state)

    def draw(self, state: Position) -> str:
        return drawing.draw(state)

    def picture(self, state: Position) -> arena.Picture:
        return drawing.picture(state)
