"""A `BoardGame` as a kernel: the functions of a `Rules`, made from its author's methods."""

import ctypes
from array import array
from functools import cache, partial
from random import Random
from typing import Any, get_origin

import numpy as np

from arena.api.errors import ArenaError
from arena.kernel.boards.layout import FIRST_CELL, HAS_LOST
from arena.kernel.boards.perft import perft
from arena.kernel.boards.samples import DIFFERS, GIVES_UP, sample_states
from arena.kernel.game import poll
from arena.kernel.jit.intrinsics import (
    address_of,
    board_at,
    copy_words,
    each_of,
    has_any,
    lent,
    mixed,
    number_from,
    packed,
    unmixed_key,
    unpacked,
    win_from,
    words_at,
)
from arena.kernel.jit.program import Program, program_for, warn_of
from arena.kernel.jit.source import NotCompilable
from arena.kernel.native import compiled
from arena.kernel.primitives import allocate, c_type
from arena.kernel.rules import ONGOING, SEAT, Rules

MAX_MOVES = 4_096
# Once Python has raised, a search must still be able to unwind, and it expects a move.
_ENTRIES = {"moves": 1, "play": 0, "outcome": 0, "key": 0, "nothing": 0}


class BoardRules:
    """The methods that are compiled, as `interface` describes them. They also run as Python.

    A state is an address, and a move is packed in a word.
    """

    def __init__(self, game: Any, overridden: list[str]) -> None:
        """`overridden` names the methods over states that the game has replaced."""
        self.game, start = game, game.start()
        self.shape = game.cells(start).shape
        self.model = next(iter(game.moves(start)), 0)
        self.factors = np.frombuffer(Random(0).randbytes(len(start)), np.int64).copy()
        self.win = int(game.payoff_range[1])
        self._is_fixed = game._has_one_shape
        self.program = _compile(self, overridden) if game.compiled else None

    @property
    def SHAPE(self) -> tuple[int, int] | None:  # noqa: N802
        """The shape if no option changes it. Named in capitals, it is built into the code."""
        return self.shape if self._is_fixed else None

    def board(self, state: int) -> Any:
        return board_at(state + 8 * FIRST_CELL, self.shape if self.SHAPE is None else self.SHAPE)

    def moves(self, state: int, out: int) -> int:
        head, words, count = words_at(state, FIRST_CELL), words_at(out, MAX_MOVES), 0
        if head[HAS_LOST]:
            return 0
        player = int(1 - 2 * head[SEAT])
        for move in each_of(self.game.legal_moves(lent(self.board(state)), player)):
            if count == MAX_MOVES:
                raise ArenaError(
                    f"a position has over {MAX_MOVES:,} moves",
                    hint="add compiled=false to the game",
                )
            words[count] = packed(move, self.model)
            count += 1
        return count

    def play(self, state: int, move: int, child: int) -> int:
        copy_words(state, child, FIRST_CELL + self.board(state).size)
        self.make(child, unpacked(move, self.model))
        return 0

    def make(self, state: int, move: Any) -> None:
        game = self.game
        head, board = words_at(state, FIRST_CELL), self.board(state)
        player, is_pass = int(1 - 2 * head[SEAT]), False
        if game.pass_move is not None:
            is_pass = move == game.pass_move
        following = -player
        if not is_pass and win_from(game.make_move, board, player, move):
            head[HAS_LOST] = 1
        else:
            following = game.next_player(board, player, move)
        if following != 1 and following != -1:
            raise ArenaError(f"next_player returned {following!r:.40}", hint="return 1 or -1")
        head[SEAT] = following < 0

    def outcome(self, state: int) -> int:
        head = words_at(state, FIRST_CELL)
        if head[HAS_LOST]:
            return -self.win
        player = int(1 - 2 * head[SEAT])
        if has_any(self.game.legal_moves(lent(self.board(state)), player)):
            return ONGOING
        payoff = number_from(self.game.final_payoff, lent(self.board(state)), player)
        if abs(payoff) > self.win or payoff != int(payoff):
            raise ArenaError(
                f"final_payoff gave {payoff:g}", hint="give a whole number within payoff_range"
            )
        return int(payoff)

    def key(self, state: int) -> int:
        return mixed(unmixed_key(state, self.factors))

    def nothing(self) -> int:
        """No move is noisy or has a priority, and no position is forced or has bounds."""
        return 0

    # What a search needs from Python

    def activate(self) -> Rules:
        """The kernel, set to run with this game's options. It has no `playout` or `perft`."""
        assert self.program
        if self.program.owner is not self:
            self.program.serve(self)
        return _kernel(self.program, len(self.factors))

    def agrees(self, state: bytes) -> bool:
        """Whether the compiled rules give Python's moves, outcome and next states."""
        assert self.program
        self.activate()
        return _disagreement(self, self.program, state, every_move=True) != DIFFERS

    def perft(self, state: bytes, depth: int) -> int:
        kernel = self.activate()
        stack: Any = allocate(int, (depth + 1) * (kernel.words + MAX_MOVES))
        ctypes.memmove(stack, state, len(state))
        return compiled(perft)(kernel, stack, depth, id(poll)) if depth else 1

    def word_of(self, move: Any) -> int:
        return packed(move, self.model)

    def move_of(self, word: int) -> Any:
        return unpacked(word, self.model)

    def key_of(self, state: bytes) -> int:
        """`key`, before it is mixed."""
        words = np.frombuffer(state, np.int64)
        return unmixed_key(address_of(words), self.factors)


@cache
def _kernel(program: Program, words: int) -> Rules:
    addresses = program.addresses | {"candidates": program.addresses["moves"]}
    functions = {
        name: c_type(kind)(addresses.get(name, addresses["nothing"]))
        for name, kind in Rules.__annotations__.items()
        if get_origin(kind)
    }
    return Rules(words=words, max_moves=MAX_MOVES, **functions)


def _compile(rules: BoardRules, overridden: list[str]) -> Program | None:
    cls = type(rules.game)
    if not overridden:
        return program_for(rules, _ENTRIES, cls.__name__, partial(_test, rules), of_game=True)
    code = getattr(getattr(cls, overridden[0]), "__code__", cls.make_move.__code__)
    problem = NotCompilable(f"it overrides {overridden[0]}; only methods that take a board compile")
    warn_of(problem.at(code.co_filename, code.co_firstlineno), cls.__name__, of_game=True)
    return None


def _test(rules: BoardRules, program: Program) -> None:
    game = rules.game
    if game.payoff_range != (-rules.win, rules.win):
        raise NotCompilable("payoff_range is not from -N to N; give it a whole number N")
    for state in sample_states(game):
        if game.is_over(state) and game.payoffs(state)[0] % 1:
            raise NotCompilable("final_payoff gives a fraction; give whole numbers")
        if problem := _disagreement(rules, program, state, every_move=False):
            raise NotCompilable(problem)


def _disagreement(
    rules: BoardRules, program: Program, state: bytes, *, every_move: bool
) -> str | None:
    """How the compiled rules fall short of the Python ones in a state, if they do."""
    game, words, out = rules.game, array("q", state), array("q", bytes(8 * MAX_MOVES))
    child, at = array("q", state), words.buffer_info()[0]
    moves = game.moves(state)
    count = program.attempt("moves", at, out.buffer_info()[0])
    outcome = program.attempt("outcome", at)
    if count is None or (moves and outcome is None):
        return GIVES_UP
    if list(map(rules.move_of, out[:count])) != moves:
        return DIFFERS
    if outcome not in (None, ONGOING if moves else game.payoffs(state)[game.to_move(state)]):
        return DIFFERS
    for word in out[: count : 1 if every_move else max(1, count - 1)]:
        try:
            expected = game.play(state, rules.move_of(word))
        except Exception:  # The game's own fault. The search will meet it, and report it.
            continue
        if program.attempt("play", at, word, child.buffer_info()[0]) is None:
            return GIVES_UP
        if child.tobytes() != expected:
            return DIFFERS
    return None
