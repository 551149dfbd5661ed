"""Converts a game's states, moves and values to a compiled search's integers, and back."""

import ctypes
import struct
from collections.abc import Callable, Sequence
from typing import Any, Protocol

import arena
from arena.kernel import KernelGame, Rules, load_rules
from arena_agents.compiled import callbacks
from arena_agents.evaluation import Evaluation

_MAX_KEYS = 1 << 19
_PRIORITY_SCALE, _MAX_PRIORITY = 64, 1_000_000
_FLOAT, _BITS = struct.Struct("f"), struct.Struct("i")
_LARGEST_FLOAT = 3e38


class Adapter(Protocol):
    """What a compiled search needs of a game."""

    game: Any
    rules: Rules
    max_payoff: int
    """The highest payoff, as the kernel gives it."""
    nodes_between_polls: int

    def encode(self, state: Any) -> tuple[Sequence[int], Sequence[int]]:
        """A root's words, and the keys of the match's earlier positions."""

    def decode(self, state: Any, path: Sequence[int]) -> Sequence[Any]:
        """The game's own moves, for a path from this state."""

    def value(self, score: int) -> float:
        """An evaluation, on the game's own scale."""

    def payoff(self, payoff: int) -> float:
        """A kernel's payoff, on the game's own scale."""


def adapter_for(game: Any, evaluation: Evaluation) -> Adapter:
    """The game's kernel if it has the evaluation, and otherwise callbacks into Python."""
    if evaluation.in_kernel:
        return KernelAdapter(game)
    return PythonAdapter(game, evaluation.function)


class KernelAdapter:
    """The adapter for a game with a kernel, whose states and moves are words already."""

    nodes_between_polls = 2048

    def __init__(self, game: KernelGame) -> None:
        self.game, self.rules, self.max_payoff = game, game.rules, int(game.payoff_range[1])

    def encode(self, state: bytes) -> tuple[list[int], list[int]]:
        return self.game.unpack(state), self.game.earlier(state)

    def decode(self, state: bytes, path: Sequence[int]) -> Sequence[int]:
        return path

    def value(self, score: int) -> float:
        return self.game.worth(score)

    def payoff(self, payoff: int) -> float:
        return payoff


class PythonAdapter:
    """The adapter for any game. It implements the functions that the `callbacks` kernel calls.

    A state is known by its ply, a move by a number for its text, and a value by the bits of a
    single-precision float, which sort as the values do.
    """

    nodes_between_polls = 1

    def __init__(self, game: arena.Game[Any, Any], evaluate: Callable[[Any, int], float]) -> None:
        self.game, self._evaluate = game, evaluate
        self.rules = load_rules(callbacks.__name__)
        low, high = game.payoff_range
        self._draw = (low + high) / 2
        self.max_payoff = self._to_score(high)
        self._seat = 0
        self._states: dict[int, Any] = {}
        self._moves: dict[int, dict[int, Any]] = {}
        self._numbers: dict[str, int] = {}
        self._keys: dict[Any, int] = {}
        self._keys_given = 0
        self._payoffs = {0: self._draw}
        self._callbacks = [getattr(self, f"_on_{name}") for name in callbacks.NAMES]

    def encode(self, state: Any) -> tuple[list[int], list[int]]:
        self._states[0], self._seat = state, self.game.to_move(state)
        return [self._seat, 0, 0, 0, *map(id, self._callbacks)], []

    def decode(self, state: Any, path: Sequence[int]) -> list[Any]:
        moves = []
        for number in path:
            moves.append(self._numbered(state)[number])
            state = self.game.play(state, moves[-1])
        return moves

    def value(self, score: int) -> float:
        (size,) = _FLOAT.unpack(_BITS.pack(abs(score)))
        return float(f"{self._draw + (size if score > 0 else -size):.7g}")

    def payoff(self, payoff: int) -> float:
        return self._payoffs[payoff]

    def _to_score(self, value: float) -> int:
        size = min(_LARGEST_FLOAT, abs(value - self._draw))
        bits: int = _BITS.unpack(_FLOAT.pack(size))[0]
        return bits if value > self._draw else -bits

    def _numbered(self, state: Any) -> dict[int, Any]:
        numbers, text = self._numbers, self.game.move_text
        return {numbers.setdefault(text(m), len(numbers)): m for m in self.game.moves(state)}

    def _on_moves(self, ply: int, out: int) -> int:
        moves = self._moves[ply] = self._numbered(self._states[ply])
        if not 0 < len(moves) <= callbacks.MAX_MOVES:
            raise arena.ArenaError(
                f"an unfinished position of {self.game.name} has {len(moves):,} moves",
                hint=f"this search needs from 1 to {callbacks.MAX_MOVES:,}",
            )
        (ctypes.c_int64 * len(moves)).from_address(out)[:] = list(moves)
        return len(moves)

    def _on_play(self, ply: int, move: int) -> int:
        child = self._states[ply + 1] = self.game.play(self._states[ply], self._moves[ply][move])
        return callbacks.OVER if self.game.is_over(child) else self.game.to_move(child)

    def _on_outcome(self, ply: int, seat: int) -> int:
        payoffs = self.game.payoffs(self._states[ply])
        score = self._to_score(payoffs[seat])
        self._payoffs[score], self._payoffs[-score] = payoffs[seat], payoffs[1 - seat]
        return score

    def _on_evaluate(self, ply: int, seat: int) -> int:
        score = self._to_score(self._evaluate(self._states[ply], self._seat))
        return score if seat == self._seat else -score

    def _on_key(self, ply: int, _: int) -> int:
        # Not `hash`: it differs from one process to the next, and is the same for -1 and -2.
        state = self._states[ply]
        key = self._keys.get(state)
        if key is None:
            if len(self._keys) >= _MAX_KEYS:
                self._keys.clear()
            self._keys_given += 1
            key = self._keys[state] = self._keys_given
        return key

    def _on_priority(self, ply: int, move: int) -> int:
        priority = self.game.priority(self._states[ply], self._moves[ply][move]) * _PRIORITY_SCALE
        return int(max(-_MAX_PRIORITY, min(_MAX_PRIORITY, priority)))

    def _on_is_noisy(self, ply: int, move: int) -> int:
        return bool(self.game.is_noisy(self._states[ply], self._moves[ply][move]))

    def _on_is_forced(self, ply: int, _: int) -> int:
        game, state = self.game, self._states[ply]
        return all(game.is_noisy(state, move) for move in game.moves(state))
