"""The rules of backgammon, without the cube. Seat 0 is x, and moves first."""

import ctypes
import struct
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import arena
from arena.kernel import KernelForm
from arena_games.backgammon import clicks, drawing, notation, plays, position
from arena_games.backgammon.layout import BAR, CHECKERS, HOME, OFF
from arena_games.backgammon.position import (
    BACKGAMMON,
    GAMMON,
    OPENING_ROLLS,
    ROLLS,
    WIN,
    Position,
    Roll,
)

START = position.read_position("24:2,13:5,8:3,6:5 24:2,13:5,8:3,6:5 x opening")
WEIGHTS = tuple(1 if high == low else 2 for high, low in ROLLS)
FEATS = {WIN: "", GAMMON: ": a gammon, worth double", BACKGAMMON: ": a backgammon, worth triple"}

Move = int | Roll
Plays = ctypes.c_int64 * plays.MAX_PLAYS
pack_words = struct.Struct("4q32s32sq").pack


def encode(state: Position) -> bytes:
    """The kernel's words, as `layout` describes them."""
    checkers, mover, dice, opening = state
    seat, (high, low) = (mover, dice) if dice else (arena.CHANCE, (0, 0))
    return pack_words(seat, mover, high, low, checkers[mover], checkers[1 - mover], opening)


KERNEL = KernelForm(f"{__package__}.kernel", encode)


@cache
def native() -> tuple[Callable[..., int], Callable[..., float]]:
    """The kernel's `moves` and `evaluate`, typed to take a state's bytes without a copy."""
    text, word = ctypes.c_char_p, ctypes.c_int64
    rules: Any = KERNEL.rules
    return (
        ctypes.cast(rules.moves, ctypes.PYFUNCTYPE(word, text, Plays)),
        ctypes.cast(rules.evaluate, ctypes.PYFUNCTYPE(ctypes.c_double, text, word)),
    )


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
        found: list[int] = out[: list_plays(encode(state), out)]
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
        return evaluate(encode(state), seat)

    def kernel_form(self) -> KernelForm:
        """The same rules, for the compiled searches."""
        return KERNEL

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
        ending = ""
        if Backgammon.is_over(self, state):
            points = max(Backgammon.payoffs(self, state))
            ending = f"seat {1 - state.mover} bore off every checker{FEATS[points]}."
        return drawing.picture(state, ending)

    def click_routes(self, view: Position, move: int) -> list[list[arena.Shape]]:
        return list(clicks.click_routes(view, move))
