"""A parsed TOML file that can tell which line a value is on."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import tomli

from arena.api.errors import UsageError, usage_error
from arena.text.files import read_text
from arena.tournament.config.hints import syntax_hint
from arena.tournament.config.settings import Settings

Location = tuple[str | int, ...]
"""The keys and indices that lead to a value."""

_DEEPEST_KEY = 3  # An entrant's, as in agents[0].nodes.


def key_name(written: str) -> str:
    """`Move-Time` and `move time` are `move_time`."""
    return re.sub(r"[-\s]", "_", written.strip().lower())


class Document:
    def __init__(self, path: Path, examples: Settings) -> None:
        """Parse a file. `examples` has a value for each key, to show how to mend a line."""
        self._path = path
        text = read_text(path)
        self._lines = text.split("\n")
        try:
            self.table = tomli.loads(text)
        except tomli.TOMLDecodeError as error:
            line = min(error.lineno, text.rstrip().count("\n") + 1)
            raise UsageError(
                f"{path}, line {line}: {error.msg[0].lower()}{error.msg[1:]}",
                hint=syntax_hint(self._lines[line - 1], error.msg, examples),
            ) from None
        except (RecursionError, ValueError):
            raise UsageError(f"{path} is nested too deeply, or has a huge number") from None
        self.written: dict[Location, Location] = {}
        """Each location by its keys' names, with the keys as written, in the file's order."""
        for written in _locations(self.table):
            location = tuple(key_name(key) if isinstance(key, str) else key for key in written)
            is_repeat = location in self.written
            self.written[location] = written
            if is_repeat:
                twice = UsageError(f"{location[-1]} is set twice", hint="keep one")
                raise self.error_at(location, twice)

    def value_at(self, location: Location) -> Any:
        return _follow(self.table, self.written[location])

    def error_at(self, location: Location, error: Exception) -> UsageError:
        """The error, with the file's name and the value's line before it."""
        written, counts = self.written[location], range(len(self._lines) + 1)
        line = bisect_left(counts, True, key=lambda count: self._is_within(written, count))
        return usage_error(error, f"{self._path}, line {line}: ")

    def _is_within(self, written: Location, count: int) -> bool:
        """Whether the first `count` lines hold a value. The parser keeps no line numbers."""
        for end in range(count, len(self._lines) + 1):
            for closing in ("", "\n]"):
                with suppress(tomli.TOMLDecodeError):
                    try:
                        _follow(tomli.loads("\n".join(self._lines[:end]) + closing), written)
                    except LookupError:
                        return False
                    return True
        return True


def _locations(value: Any, parent: Location = ()) -> Iterator[Location]:
    if isinstance(value, dict | list) and len(parent) < _DEEPEST_KEY:
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield (*parent, key)
            yield from _locations(item, (*parent, key))


def _follow(value: Any, location: Location) -> Any:
    for key in location:
        value = value[key]
    return value
