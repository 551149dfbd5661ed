"""Converts a game's states, moves and values to a compiled search's integers, and back."""

import ctypes
import math
import struct
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, Protocol

import arena
from arena import BoardGame
from arena.kernel import SEAT, KernelGame, Rules, load_rules
from arena_agents.compiled import callbacks, scores
from arena_agents.evaluation import Evaluation, has_kernel, is_all_compiled

_MAX_KEYS = 1 << 19
_PRIORITY_SCALE, _MAX_PRIORITY = 64, 1_000_000
_FLOAT, _BITS = struct.Struct("f"), struct.Struct("i")
_LARGEST_FLOAT = 3e38
_TOLERANCE = 1e-9
_NODES_OF_OWN_CODE = 256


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


def adapter_for(game: Any, evaluation: Evaluation, *, compiled: bool = True) -> Adapter:
    """The game's kernel where it has one, and otherwise callbacks into Python."""
    if not (has_kernel(game) and (compiled or isinstance(game, KernelGame))):
        if isinstance(game, BoardGame):
            return PythonBoardAdapter(game, evaluation)
        return PythonAdapter(game, evaluation.function)
    return KernelAdapter(game) if evaluation.in_kernel else OwnScaleAdapter(game, evaluation)


class KernelAdapter:
    """The adapter for a game whose rules are machine code, and whose states are words already."""

    nodes_between_polls = 2048

    def __init__(self, game: KernelGame | BoardGame) -> None:
        self.game: Any = game
        self._board = game._rules if isinstance(game, BoardGame) else None
        self.rules: Rules = game._rules.activate() if isinstance(game, BoardGame) else game.rules
        self.max_payoff = int(game.payoff_range[1])
        if self._board:  # Its author's code may be many times slower than a kernel.
            self.nodes_between_polls = _NODES_OF_OWN_CODE

    def encode(self, state: bytes) -> tuple[Sequence[int], Sequence[int]]:
        if self._board:
            self._board.activate()
            return memoryview(state).cast("q"), []
        return self.game.unpack(state), self.game.earlier(state)

    def decode(self, state: bytes, path: Sequence[int]) -> Sequence[Any]:
        return [*map(self._board.move_of, path)] if self._board else path

    def value(self, score: int) -> float:
        return float(self.game.worth(score))

    def payoff(self, payoff: int) -> float:
        return payoff


class OwnScaleAdapter(KernelAdapter):
    """A kernel's rules, with an evaluation that is not the kernel's and may have any scale.

    It is worked out for the seat at the root, as machine code if it can be. A score is the bits of
    a float: narrow for a search with a table, and otherwise wide.
    """

    def __init__(self, game: KernelGame | BoardGame, evaluation: Evaluation, *, wide: bool = False):
        super().__init__(game)
        self.rules, self.is_wide = Rules.from_buffer_copy(self.rules), wide
        self.evaluate = evaluation.board or evaluation.function
        self._is_own = evaluation.is_own
        self._compiled = evaluation.board if is_all_compiled(game, evaluation) else None
        self.callback = None if self._compiled else self._on_evaluate
        """What the search must call in the place of the kernel's `evaluate`, if anything."""
        self.nodes_between_polls = _NODES_OF_OWN_CODE if self._compiled else 1
        self.seat = 0

    def encode(self, state: bytes) -> tuple[Sequence[int], Sequence[int]]:
        self.seat = self.game.to_move(state)
        if self._compiled:
            address = self._compiled._kernel_function(self.seat, narrow=not self.is_wide)
            kind: Any = type(self.rules.evaluate)
            self.rules.evaluate = kind(address)
        return super().encode(state)

    def value(self, score: int) -> float:
        value = scores.wide_value(score) if self.is_wide else scores.narrow_value(score)
        return value if self._is_own else float(self.game.worth(value))

    def _on_evaluate(self, address: int, _: int) -> int:
        state = ctypes.string_at(address, 8 * self.rules.words)
        score = scores.narrow(scores.wide(float(self.evaluate(state, self.seat))))
        return score if state[SEAT] == self.seat else -score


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

    def check_payoffs(self) -> None:
        """Raise if the search has met a payoff that the game does not declare."""
        low, high = self.game.payoff_range
        if math.isinf(high - low):
            raise arena.ArenaError("payoff_range is infinite", hint="give the game's true bounds")
        for payoff in self._payoffs.values():
            if not low - _TOLERANCE <= payoff <= high + _TOLERANCE:
                raise arena.ArenaError(
                    f"payoffs gave {payoff}, outside {self.game.payoff_range}",
                    hint="set payoff_range",
                )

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


class PythonBoardAdapter(PythonAdapter):
    """Gives a `BoardGame` the moves, keys and scores of its compiled form, for the same search."""

    def __init__(self, game: BoardGame, evaluation: Evaluation) -> None:
        super().__init__(game, evaluation.board or evaluation.function)
        self._rules, self._is_games = game._rules, bool(evaluation.board and not evaluation.is_own)

    def value(self, score: int) -> float:
        value = scores.narrow_value(score)
        return self._rules.game.worth(value) if self._is_games else value

    def _to_score(self, value: float) -> int:
        return scores.narrow(scores.wide(float(value)))

    def _numbered(self, state: Any) -> dict[int, Any]:
        with suppress(TypeError, ValueError):  # Moves of mixed shapes can't be compiled anyway.
            return {self._rules.word_of(move): move for move in self.game.moves(state)}
        return super()._numbered(state)

    def _on_key(self, ply: int, _: int) -> int:
        return self._rules.key_of(self._states[ply])
