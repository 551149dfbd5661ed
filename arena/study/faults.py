"""Blames a game for its own faults, where no referee stands between it and the user."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from copy import deepcopy
from traceback import walk_tb
from typing import Any

from arena.api.errors import ArenaError, summarise
from arena.api.game import AnyGame
from arena.text.tracebacks import describe_error


def game_fault(game: AnyGame, problem: str) -> ArenaError:
    return ArenaError(f"the game {game.name} failed: {problem}", hint="test it with `arena check`")


@contextmanager
def blaming(game: AnyGame) -> Iterator[None]:
    """A game may raise, at a line of its own, or return what its caller trips over."""
    try:
        yield
    except (ArenaError, MemoryError):
        raise
    except Exception as error:
        frames = walk_tb(error.__traceback__)
        is_own = any(frame.f_locals.get("self") is game for frame, _ in frames)
        problem = describe_error(error) if is_own else f"what it returned caused {summarise(error)}"
        raise game_fault(game, problem) from error


@contextmanager
def unchanged(game: AnyGame, state: Any) -> Iterator[None]:
    """A search of a game that changes its states in place may end with a wrong answer."""
    copy, was_equal = None, False
    with suppress(Exception):  # Some states can't be copied or compared.
        was_equal = bool((copy := deepcopy(state)) == state)
    try:
        yield
    finally:  # Whatever else went wrong follows from this.
        if was_equal and copy != state:
            raise game_fault(game, "play changed the state that it was given")
