"""Finds which legal move an agent means by what it returned, on the agent's side of a match."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from arena.api.box import Box, point_text
from arena.api.errors import UsageError
from arena.api.game import AnyGame, Game, find_move
from arena.api.turn import RESIGN
from arena.process.forfeit import Forfeit

RESIGNED = -1
"""The index that stands for `RESIGN`."""
_SHOWN = 12


def identify(game: AnyGame, moves: Sequence[Any], returned: Any) -> int | str:
    """The move's index, or in a `Box` the point's text. Raises Forfeit if it is not legal."""
    if type(moves) is tuple and type(returned) in (int, str):  # The usual case, made quick.
        try:
            return moves.index(returned)
        except ValueError:
            pass
    if returned is RESIGN:
        return RESIGNED
    found = (
        _point(game, moves, returned) if isinstance(moves, Box) else _index(game, moves, returned)
    )
    if found is None:
        problem = f"returned {_shown(returned)}, but {_what_is_legal(game, moves)}"
        raise Forfeit("illegal", problem + ("; is a return missing?" if returned is None else ""))
    return found


def _index(game: AnyGame, moves: Sequence[Any], returned: Any) -> int | None:
    for index, move in enumerate(moves):
        if move is returned:
            return index
    if returned is None or isinstance(returned, bool):  # True equals 1.
        return None
    plain = returned.tolist() if hasattr(returned, "tolist") else returned  # NumPy's are welcome.
    for candidate in (plain, tuple(plain)) if isinstance(plain, list) else (plain,):
        with suppress(Exception):
            return moves.index(candidate)
    with suppress(Exception):
        return [game.move_text(move) for move in moves].index(_as_text(game, moves, returned))
    return None


def _as_text(game: AnyGame, moves: Sequence[Any], returned: Any) -> str:
    """`move_text` is not for a number that is no move: it may read -1 as the last square."""
    if isinstance(returned, str):
        return returned
    kind = type(returned)
    has_no_equality = kind is type(moves[0]) and not any(
        "__eq__" in vars(base) for base in kind.__mro__[:-1]
    )
    if has_no_equality or type(game).move_text is Game.move_text:
        return game.move_text(returned)
    return str(returned) if isinstance(moves[0], str) else ""


def _point(game: AnyGame, box: Box, returned: Any) -> str | None:
    with suppress(UsageError, TypeError, ValueError, OverflowError):
        if not isinstance(returned, bool):
            text = returned if isinstance(returned, str) else point_text(returned)
            return point_text(find_move(game, box, text, exact=True))
    return None


def _what_is_legal(game: AnyGame, moves: Sequence[Any]) -> str:
    if isinstance(moves, Box):
        return f"turn.moves runs from {moves.low} to {moves.high}"
    listed = []
    for move in moves[:_SHOWN]:
        shown, text = _shown(move), game.move_text(move)
        listed.append(shown if text in (shown, move) else f"{shown} ({text})")
    more = f" and {len(moves) - _SHOWN:,} more" if len(moves) > _SHOWN else ""
    return f"turn.moves holds {', '.join(listed)}{more}"


def _shown(value: Any) -> str:
    with suppress(Exception):
        return f"{value!r:.60}"
    return f"a {type(value).__name__}"
