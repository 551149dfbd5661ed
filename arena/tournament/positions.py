"""Positions as people write them: a position's text, a list of moves, or a file of either."""

import re
from contextlib import suppress
from pathlib import Path

from arena.api.errors import UsageError, usage_error
from arena.api.game import AnyGame
from arena.match.steps import Opening, first_state, replay, texts_of
from arena.text.files import read_text

MAX_LINE = 100_000

_COMMENT = re.compile(r"(^|\s)#(\s.*|$)|^\s*#.*")
_MOVE_NUMBER = re.compile(r"^\d+\.+(?=[^\d.]|\d+[-x]|$)")
_ENDS_IN_SCORE = re.compile(r"(\S+)\s+[-+]?\d+")
_TYPOGRAPHY = str.maketrans({"\u2013": "-", "\u2212": "-", "\u2026": "...", "\u200b": None})
_ANNOTATION = re.compile(r"\{[^{}]*\}|\s#.*")
_RESULT = re.compile(r"\s(1-0|0-1|1/2-1/2|\*)$")


def read_opening(game: AnyGame, position: str | None, moves: str = "") -> Opening:
    """Check a position and the moves played from it, and put both in the game's own spelling."""
    if not isinstance(moves, str):
        raise UsageError('moves is one text, with spaces between them: "4 4 3"')
    if len(position or "") + len(moves) > MAX_LINE:
        raise UsageError(f"a position is over {MAX_LINE:,} characters long", hint="shorten it")
    state = first_state(game, position and position.strip())
    words = moves.split()
    if not game.continuous:
        words = [word for word in (_MOVE_NUMBER.sub("", word) for word in words) if word]
    steps = replay(game, state, words, typed=True)
    spelt = None if position is None else game.position_text(state) or position.strip()
    return Opening(spelt, texts_of(game, steps))


def read_line(game: AnyGame, line: str) -> Opening:
    """A position, a list of moves, or a one-word position followed by its score."""
    with suppress(UsageError):
        return _read_as_written(game, line)
    # Only now, because a game may use any of these marks in its own notation.
    tidy = _tidied(line)
    with suppress(UsageError):
        if (listed := read_opening(game, None, tidy.replace(",", " "))).moves:
            return listed
    return _read_as_written(game, tidy or line)


def _tidied(line: str) -> str:
    """A line without what spreadsheets, word processors and game records add to it."""
    cell = line.translate(_TYPOGRAPHY).rstrip(",; ").strip('"\u201c\u201d')
    return _RESULT.sub("", _ANNOTATION.sub(" ", cell).strip()).strip()


def _read_as_written(game: AnyGame, line: str) -> Opening:
    words = line.split()
    with suppress(UsageError):
        return read_opening(game, None, line)
    if len(words[0]) > 1 and (scored := _ENDS_IN_SCORE.fullmatch(line)):
        with suppress(UsageError):
            return read_opening(game, scored[1])
    try:
        return read_opening(game, line)
    except UsageError:
        if not _begins_with_move(game, words[0]):
            raise
    return read_opening(game, None, line)  # It fails again, now with the better message.


def _begins_with_move(game: AnyGame, word: str) -> bool:
    with suppress(UsageError):
        read_opening(game, None, word)
        return True
    return game.position_text(game.start()) is None


def read_positions(game: AnyGame, path: Path) -> list[tuple[str, Opening]]:
    """Each line of a file with what it means. Blank lines and `#` comments are passed over."""
    found = []
    for number, raw in enumerate(read_text(path).split("\n"), 1):
        if line := _COMMENT.sub("", raw).strip():
            try:
                found.append((line, read_line(game, line)))
            except UsageError as error:
                raise usage_error(error, f"{path}, line {number}: ") from None
    if not found:
        raise UsageError(f"{path} holds no position", hint="write one a line")
    return found
