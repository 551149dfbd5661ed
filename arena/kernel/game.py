"""A game whose rules are a kernel's."""

import ctypes
from array import array
from collections.abc import Sequence
from functools import cache, cached_property
from typing import Any, ClassVar

from arena.api.errors import UsageError
from arena.api.game import Game
from arena.api.turn import MAX_DEPTH
from arena.kernel.loading import load_rules
from arena.kernel.primitives import ALL_BITS, Words, c_type
from arena.kernel.rules import ONGOING, REVERSIBLE, RULE_METHODS, Rules

_WORD_BYTES = 8


class KernelGame(Game[bytes, int]):
    """A two-seat, zero-sum game played by a kernel. A subclass adds `start`, text and a board.

    A state is bytes: the kernel's words, then the keys of the earlier positions that may yet come
    again. `pack` makes one and `unpack` reads one.
    """

    kernel: ClassVar[str]
    """The full name of the kernel's module; `__name__` if it is the game's own."""

    @property
    def rules(self) -> Rules:
        """The compiled kernel, for a compiled search."""
        return load_rules(self.kernel)

    @property
    def _is_compiled(self) -> bool:
        """Whether the kernel has all the rules, with none overridden in Python."""
        return not self._overrides(*RULE_METHODS)

    def _overrides(self, *methods: str) -> bool:
        return overrides(self, KernelGame, methods)

    @cached_property
    def _calls(self) -> "_Calls":
        return _calls_of(self.kernel)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_calls"}

    def prepare(self) -> None:
        _calls_of(named_kernel(self))

    def pack(self, words: Sequence[int]) -> bytes:
        """Make a state from words.

        :param words: the words from `SEAT` on. Missing ones are 0 until the kernel's `setup` runs.
        :returns: the state.
        :raises ValueError: if there are more than `WORDS` words.
        """
        if len(words) > (size := self.rules.words):
            raise ValueError(f"pack got {len(words)} words, but WORDS is {size}; raise WORDS")
        state = self._calls.State(*words)
        self._calls.setup(state)
        return bytes(state)

    def unpack(self, state: bytes) -> list[int]:
        """Read a state's words.

        :param state: a state of this game.
        :returns: the words, unsigned.
        """
        return array("Q", state[: self._calls.size]).tolist()

    def earlier(self, state: bytes) -> list[int]:
        """List the earlier positions that may yet be repeated.

        :param state: a state of this game.
        :returns: their keys, oldest first.
        """
        return array("Q", state[self._calls.size :]).tolist()

    def to_move(self, state: bytes) -> int:
        return state[0]

    def moves(self, state: bytes) -> list[int]:
        calls = self._calls
        out = calls.Moves()
        moves: list[int] = out[: calls.moves(state, out)]
        return moves

    def play(self, state: bytes, move: int) -> bytes:
        calls = self._calls
        child = calls.State()
        calls.play(state, move, child)
        if calls.repetitions and child[REVERSIBLE]:
            return bytes(child) + state[calls.size :] + array("q", [calls.key(state)]).tobytes()
        return bytes(child)

    def is_over(self, state: bytes) -> bool:
        calls = self._calls
        if calls.outcome(state) != ONGOING:
            return True
        if len(state) == calls.size:
            return False
        return self.earlier(state).count(calls.key(state) & ALL_BITS) + 1 >= calls.repetitions

    def payoffs(self, state: bytes) -> tuple[int, int]:
        outcome = self._calls.outcome(state)
        payoff = 0 if outcome == ONGOING else outcome
        return (-payoff, payoff) if state[0] else (payoff, -payoff)

    def evaluate(self, state: bytes, seat: int) -> float:
        score = self._calls.evaluate(state)
        return self.worth(score if seat == state[0] else -score)

    def worth(self, score: int) -> float:
        """Convert a kernel's evaluation to a payoff.

        :param score: what the kernel's `evaluate` returned.
        :returns: the payoff. It must be an odd function of the score, and rise strictly with it.
        """
        return self.payoff_range[1] * score / (abs(score) + self._calls.scale)

    def is_forced(self, state: bytes) -> bool:
        """Tell whether the mover is in check, or must answer a like threat.

        :param state: a state of this game.
        :returns: whether quiescence may not stand pat here.
        """
        return bool(self._calls.is_forced(state))

    def is_noisy(self, state: bytes, move: int) -> bool:
        return bool(self._calls.is_noisy(state, move) or self._calls.is_forced(state))

    def priority(self, state: bytes, move: int) -> int:
        rank: int = self._calls.priority(state, move)
        return rank

    def perft(self, state: bytes, depth: int) -> int:
        """Count the move sequences of a given length.

        :param state: a state of this game.
        :param depth: the length, in plies.
        :returns: the count.
        :raises UsageError: if the depth is out of range.
        """
        if not 0 <= depth <= MAX_DEPTH:
            raise UsageError(f"depth runs from 0 to {MAX_DEPTH}")
        return int(self._calls.perft(state, depth, id(poll))) if depth else 1


def poll(first: int, second: int) -> int:
    """Merely being in Python lets signal handlers and other threads run."""
    return 0


class _Calls:
    """A kernel's functions, typed so that a state's bytes are passed without a copy."""

    def __init__(self, rules: Rules) -> None:
        self.size, self.scale = rules.words * _WORD_BYTES, rules.scale
        self.repetitions = rules.repetitions
        self.State, self.Moves = ctypes.c_int64 * rules.words, ctypes.c_int64 * rules.max_moves
        self.moves, self.play = on_bytes(rules.moves, self.Moves), on_bytes(rules.play, self.State)
        self.setup: Any = rules.setup
        self.outcome = on_bytes(rules.outcome)
        self.evaluate, self.key = on_bytes(rules.evaluate), on_bytes(rules.key)
        self.priority, self.perft = on_bytes(rules.priority), on_bytes(rules.perft)
        self.is_noisy, self.is_forced = on_bytes(rules.is_noisy), on_bytes(rules.is_forced)


def overrides(game: Any, cls: type, methods: Sequence[str]) -> bool:
    """Whether a game has replaced any of these methods of a class, in a subclass or on itself."""
    if type(game) is cls and vars(game).keys().isdisjoint(methods):
        return False
    for name in methods:
        if getattr(getattr(game, name), "__func__", None) is not getattr(cls, name):
            return True
    return False


def named_kernel(game: Any) -> str:
    if not hasattr(game, "kernel"):
        raise UsageError(
            f"{game.name} names no kernel", hint="add `kernel = __name__` to its class"
        )
    return str(game.kernel)


def on_bytes(function: Any, written: Any = None) -> Any:
    """A kernel's function, typed to take a state's bytes and to fill an array of this type."""
    _, *others = function.argtypes
    others = [written if each is c_type(Words) else each for each in others]
    return ctypes.cast(function, ctypes.PYFUNCTYPE(function.restype, ctypes.c_char_p, *others))


@cache
def _calls_of(kernel: str) -> _Calls:
    return _Calls(load_rules(kernel))
