"""Files of positions and openings: one a line, or game records that may each run over several."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from arena.api.errors import UsageError, usage_error
from arena.api.game import AnyGame
from arena.match.steps import Opening
from arena.text.files import MAX_FILE_BYTES, read_text
from arena.tournament.game_records import MOVE_NUMBER, TAG, GameRecord
from arena.tournament.positions import MAX_LINE, read_line, respelt

_LINE = re.compile(r"^.*", re.MULTILINE)
_COMMENT = re.compile(r"(^|\s)#(\s.*|$)|^\s*#.*")
_FIRST_MOVE = re.compile(r"1\.(?!\s*\.)")


class Entry(NamedTuple):
    """One position or opening of a file, not yet parsed."""

    text: str
    place: str
    """The file and the lines, for a message."""

    def read(self, game: AnyGame) -> Opening:
        try:
            return read_line(game, self.text)
        except UsageError as error:
            raise usage_error(error, f"{self.place}: ") from None


def read_positions(game: AnyGame, path: Path) -> list[tuple[str, Opening]]:
    """Each entry of a file, with what it means."""
    return [(entry.text, entry.read(game)) for entry in entries_in(game, path, MAX_FILE_BYTES)]


def entries_in(game: AnyGame, path: Path, max_bytes: int) -> Iterator[Entry]:
    """A file's entries, split off only as far as they are taken. A file with none is refused."""
    entries = _entries(game, path, read_text(path, max_bytes))
    if (first := next(entries, None)) is None:
        raise UsageError(f"{path} holds no position", hint="write one a line")
    yield first
    yield from entries


def _entries(game: AnyGame, path: Path, content: str) -> Iterator[Entry]:
    record: _RecordInFile | None = None
    for number, line in enumerate((each[0].strip() for each in _LINE.finditer(content)), 1):
        if record and not record.goes_on_with(line):
            yield from record.entries()
            record = None
        if record is None and (text := _COMMENT.sub("", line).strip()):
            if _begins_record(game, text):
                record = _RecordInFile(game, path, number, text)
            else:
                yield Entry(text, f"{path}, line {number}")
        if record:
            record.add(number, line)
    if record:
        yield from record.entries()


def _begins_record(game: AnyGame, line: str) -> bool:
    if line[0] in "{;%":  # A comment, unless the game writes its positions so.
        return not _is_readable(game, line)
    return bool(TAG.match(respelt(line)) or (MOVE_NUMBER.match(line) and not game.continuous))


def _is_readable(game: AnyGame, line: str) -> bool:
    with suppress(UsageError):
        read_line(game, line)
        return True
    return False


class _RecordInFile:
    """A game record, and where it ends: with no tags, it may be only one line of a plain list."""

    def __init__(self, game: AnyGame, path: Path, number: int, line: str) -> None:
        self._game, self._path = game, path
        self._first_line = line
        self._first = self._last = number
        self._record = GameRecord(has_dice=game.chance)

    def add(self, number: int, line: str) -> None:
        self._record.add(respelt(line))
        if line:
            self._last = number
        if len(self._record.words) > MAX_LINE:
            raise UsageError(f"{self._place}: over {MAX_LINE:,} moves", hint="shorten the game")

    def goes_on_with(self, line: str) -> bool:
        record, line = self._record, respelt(line)
        if record.unclosed:  # The next game's tags show that the bracket was forgotten.
            return not line.startswith("[Event ")
        if record.result or (record.words and _FIRST_MOVE.match(line)):
            return False
        if tag := TAG.match(line):
            return not record.words and tag[1].lower() not in record.tags
        if record.tags:
            return True
        return bool(record.words and line) and self._is_wrapped_onto(line)

    def _is_wrapped_onto(self, line: str) -> bool:
        """A line that could stand alone goes on only if it fits both the numbers and the rules."""
        *earlier, last = self._record.words
        if MOVE_NUMBER.fullmatch(last) or not _is_readable(self._game, line):
            return True
        words = line.split()
        is_numbered = any(map(MOVE_NUMBER.match, words[: self._game.players]))
        awaits_reply = bool(earlier and MOVE_NUMBER.fullmatch(earlier[-1]))
        is_reply = awaits_reply and len(read_line(self._game, line).moves) == 1
        joined = f"{self._record.text} {line}"
        return (is_numbered or is_reply) and _is_readable(self._game, joined)

    def entries(self) -> Iterator[Entry]:
        """One, or none if the record is only a comment."""
        record = self._record
        if record.unclosed:
            raise UsageError(f"{self._place}: a {record.unclosed} is left open", hint="close it")
        if record.tags or (record.words and self._first < self._last):
            yield Entry(record.text, self._place)
        elif record.words:
            is_cut = "{" in self._first_line and "}" not in self._first_line
            yield Entry(record.text if is_cut else self._first_line, self._place)

    @property
    def _place(self) -> str:
        if self._first == self._last:
            return f"{self._path}, line {self._first}"
        return f"{self._path}, lines {self._first} to {self._last}"
