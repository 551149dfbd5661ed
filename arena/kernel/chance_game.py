"""A game whose rules are a chance kernel's, and how a search finds such a kernel."""

import ctypes
from array import array
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, ClassVar, NamedTuple

from arena.api.game import AnyGame, Game
from arena.kernel.game import named_kernel, on_bytes, overrides
from arena.kernel.loading import load_chance_rules
from arena.kernel.rules import ChanceRules

_RULES = ("to_move", "moves", "weights", "play", "is_over", "payoffs", "evaluate")


class KernelForm(NamedTuple):
    """A game as a chance kernel plays it, with the same moves in the same order."""

    kernel: str
    """The full name of the kernel's module."""
    encode: Callable[[Any], bytes | None]
    """Gives a state's words, or None for a state that the kernel can't hold."""

    @property
    def rules(self) -> ChanceRules:
        """The compiled kernel."""
        return load_chance_rules(self.kernel)


def find_kernel_form(game: AnyGame) -> KernelForm | None:
    """Find the chance kernel that plays a game.

    :param game: any game.
    :returns: the result of its method `kernel_form`. None if it has no such method, or if a rule
        has been overridden since the class that defined that method.
    """
    for owner in type(game).__mro__:
        if kernel_form := vars(owner).get("kernel_form"):
            return None if overrides(game, owner, _RULES) else kernel_form(game)
    return None


class ChanceKernelGame(Game[bytes, int]):
    """A game played by a chance kernel. A subclass adds `start`, text and a board.

    It may have any number of seats. A state is the bytes of the kernel's words.
    """

    kernel: ClassVar[str]
    """The full name of the kernel's module; `__name__` if it is the game's own."""
    chance = True

    @property
    def rules(self) -> ChanceRules:
        """The compiled kernel."""
        return load_chance_rules(self.kernel)

    def kernel_form(self) -> KernelForm:
        """Tell a compiled search how to play this game.

        :returns: the kernel, whose words the states are already.
        """
        return KernelForm(self.kernel, bytes)

    def prepare(self) -> None:
        _calls_of(named_kernel(self))

    def pack(self, words: Sequence[int]) -> bytes:
        """Make a state from words.

        :param words: the words from `SEAT` on. Missing ones are 0.
        :returns: the state.
        :raises ValueError: if there are more than `WORDS` words.
        """
        if len(words) > (size := self.rules.words):
            raise ValueError(f"pack got {len(words)} words, but WORDS is {size}; raise WORDS")
        return bytes(_calls_of(self.kernel).State(*words))

    def unpack(self, state: bytes) -> list[int]:
        """Read a state's words.

        :param state: a state of this game.
        :returns: the words, signed as the kernel sees them.
        """
        return array("q", state).tolist()

    def to_move(self, state: bytes) -> int:
        return memoryview(state).cast("q")[0]

    def moves(self, state: bytes) -> list[int]:
        calls = _calls_of(self.kernel)
        out = calls.Moves()
        moves: list[int] = out[: calls.moves(state, out)]
        return moves

    def weights(self, state: bytes) -> list[int]:
        calls = _calls_of(self.kernel)
        return [calls.weight(state, outcome) for outcome in self.moves(state)]

    def play(self, state: bytes, move: int) -> bytes:
        calls = _calls_of(self.kernel)
        child = calls.State()
        calls.play(state, move, child)
        return bytes(child)

    def is_over(self, state: bytes) -> bool:
        return bool(_calls_of(self.kernel).is_over(state))

    def payoffs(self, state: bytes) -> list[float]:
        return [_calls_of(self.kernel).payoff(state, seat) for seat in range(self.players)]

    def evaluate(self, state: bytes, seat: int) -> float:
        return float(_calls_of(self.kernel).evaluate(state, seat))


class _Calls:
    """A chance kernel's functions, for states as bytes."""

    def __init__(self, rules: ChanceRules) -> None:
        self.State, self.Moves = ctypes.c_int64 * rules.words, ctypes.c_int64 * rules.max_moves
        self.moves, self.weight = on_bytes(rules.moves, self.Moves), on_bytes(rules.weight)
        self.play, self.is_over = on_bytes(rules.play, self.State), on_bytes(rules.is_over)
        self.payoff, self.evaluate = on_bytes(rules.payoff), on_bytes(rules.evaluate)


@cache
def _calls_of(kernel: str) -> _Calls:
    return _Calls(load_chance_rules(kernel))
