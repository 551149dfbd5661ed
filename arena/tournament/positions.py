"""Positions as people write them: a position's text, a list of moves, or both as UCI has them."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from arena.api.errors import UsageError
from arena.api.game import AnyGame, legal_moves
from arena.match.steps import Opening, Step, first_state, movers, replay, step, texts_of
from arena.tournament.game_records import MOVE_NUMBER, GameRecord

MAX_LINE = 100_000

_MAX_WORDS_IN_MOVE = 4  # Backgammon's doubles.
_ENDS_IN_SCORE = re.compile(r"(\S+)\s+[-+]?\d+")
_TYPOGRAPHY = str.maketrans(
    {"\u2013": "-", "\u2212": "-", "\u2026": "...", "\u200b": None, "\u201c": '"', "\u201d": '"'}
)
_ANNOTATION = re.compile(r"\{[^{}]*\}|\s#.*")
_OUTCOME = r"1-0|0-1|1/2-1/2"
# In brackets it is as data for tuning has it, where a score may follow.
_RESULT = re.compile(rf"\s({_OUTCOME}|\*|\[({_OUTCOME}|[01](\.0+)?|0\.50*)\](\s+[-+]?\d+)?)$")


def read_opening(game: AnyGame, position: str | None, moves: str = "") -> Opening:
    """Check a position and the moves played from it, and put both in the game's own spelling."""
    if not isinstance(moves, str):
        raise UsageError('moves is one text, with spaces between them: "4 4 3"')
    if len(position or "") + len(moves) > MAX_LINE:
        raise UsageError(f"a position is over {MAX_LINE:,} characters long", hint="shorten it")
    try:
        state = first_state(game, position and position.strip())
    except UsageError:
        if not (parts := _uci_parts(position or "")):
            raise
        position, moves = parts[0], f"{parts[1]} {moves}"
        state = first_state(game, position)
    words = moves.split()
    if not game.continuous:
        words = list(filter(None, _unnumbered(words)))
    spelt = None if position is None else game.position_text(state) or position.strip()
    return Opening(spelt, texts_of(game, _read_moves(game, state, words)))


def _uci_parts(line: str) -> tuple[str | None, str] | None:
    """The position and the moves of `position fen FEN moves A B`. Any keyword may be left out."""
    words = line.split()
    keywords = [word.lower() for word in words]
    end = keywords.index("moves") if "moves" in keywords else len(words)
    start = 0
    for keyword in ("position", "fen"):
        if keywords[start : start + 1] == [keyword]:
            start += 1
    moves = " ".join(words[end + 1 :])
    if keywords[start:end] == ["startpos"]:
        return None, moves
    return (" ".join(words[start:end]), moves) if 0 < end - start < len(words) else None


def _unnumbered(words: Sequence[str]) -> Iterator[str]:
    """The words less their move numbers. In a tuple's text, `(1, 2)`, the `2)` is not one."""
    open_brackets = 0
    for word in words:
        number = None if open_brackets else MOVE_NUMBER.match(word)
        yield word[number.end() :] if number else word
        open_brackets = max(0, open_brackets + word.count("(") - word.count(")"))


def _read_moves(game: AnyGame, state: Any, words: Sequence[str]) -> Iterator[Step]:
    at = passes = 0
    while at < len(words):
        try:
            taken, used = _read_step(
                game, state, words[at : at + _MAX_WORDS_IN_MOVE + game.players]
            )
        except UsageError:
            if passes == game.players or not (forced := _forced_pass(game, state)):
                raise
            taken, used = forced, 0
        yield taken
        state, at, passes = taken.after, at + used, 0 if used else passes + 1


def _read_step(game: AnyGame, state: Any, words: Sequence[str]) -> tuple[Step, int]:
    """The step that some words begin with, and how many it takes: a move may hold spaces."""
    try:
        taken = next(replay(game, state, words, typed=True))
    except UsageError as error:
        if game.is_over(state) or game.continuous or len(seats := movers(game, state)) > 1:
            raise
        for used in range(2, min(len(words), _MAX_WORDS_IN_MOVE) + 1):
            with suppress(UsageError):
                return next(replay(game, state, [" ".join(words[:used])], typed=True)), used
        if any(" " in game.move_text(move) for move in legal_moves(game, state, seats[0])):
            begun = " ".join(words[:_MAX_WORDS_IN_MOVE])[:60]
            raise UsageError(
                f"no legal move begins {begun!r}", hint=error.hint or error.problem
            ) from None
        raise
    return taken, len(taken.moves)


def _forced_pass(game: AnyGame, state: Any) -> Step | None:
    """Records leave out a pass that is the only move."""
    if game.is_over(state) or game.continuous or len(seats := movers(game, state)) > 1:
        return None
    moves = legal_moves(game, state, seats[0])
    is_forced = len(moves) == 1 and game.move_text(moves[0]) == "pass"
    return step(game, state, seats, moves) if is_forced else None


def read_line(game: AnyGame, line: str) -> Opening:
    """A position, a list of moves, or a one-word position followed by its score."""
    with suppress(UsageError):
        return _read_as_written(game, line)
    # Only now, because a game may use any of these marks in its own notation.
    cell = respelt(line).rstrip(",; ").strip('"').strip() or line
    if MOVE_NUMBER.match(cell) and not game.continuous:
        (record := GameRecord(has_dice=game.chance)).add(cell)
        tidy = cell if record.unclosed else " ".join(record.words)
    else:
        tidy = _RESULT.sub("", _ANNOTATION.sub(" ", cell).strip()).strip()
    with suppress(UsageError):
        if (listed := read_opening(game, None, tidy.replace(",", " "))).moves:
            return listed
    with suppress(UsageError):
        return _read_as_written(game, cell)
    return _read_as_written(game, tidy or line)


def respelt(line: str) -> str:
    """A line with the dashes, dots and quotes that a word processor replaces."""
    return line.translate(_TYPOGRAPHY)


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
        if _uci_parts(line) or not _begins_with_move(game, words[0]):
            raise
    return read_opening(game, None, line)  # It fails again, now with the better message.


def _begins_with_move(game: AnyGame, word: str) -> bool:
    with suppress(UsageError):
        read_opening(game, None, word)
        return True
    return game.position_text(game.start()) is None
