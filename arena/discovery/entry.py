"""Which of a submission's files and classes is its agent. `arena collect` writes that down."""

import json
import re
import tomllib
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from arena.api.errors import ArenaError
from arena.discovery.files import walk
from arena.discovery.sources import Source

ENTRY_FILE = "arena-entry.toml"

_THROW_AWAY = {
    *("old", "backup", "bak", "copy", "orig", "original", "draft", "tmp", "temp", "unused"),
    *("scratch", "test", "tests", "train", "training", "trainer", "debug", "demo", "example"),
    *("starter", "template", "sample", "dummy", "sparring", "opponent", "baseline", "base"),
    *("random", "human", "naive", "conftest", "setup"),
}
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")


class Entry(NamedTuple):
    """A folder that has one offers a single agent, under the folder's name."""

    files: tuple[str, ...] = ()
    """Its Python files, the likeliest first. Only the one that has the agent is run."""
    classes: tuple[str, ...] = ()
    """The names of that file's classes, the likeliest first."""
    problem: str = ""
    """Why it does not enter."""

    def text(self) -> str:
        given = ((key, value) for key, value in self._asdict().items() if value)
        lines = [f"{key} = {json.dumps(value, ensure_ascii=False)}\n" for key, value in given]
        return "".join(["# What `arena collect` chose. In each list, the first counts.\n", *lines])


def entry_of(source: Source) -> Entry | None:
    file = source.path / ENTRY_FILE
    if not (source.is_drop_in and file.is_file()):
        return None
    try:
        given = tomllib.loads(file.read_text("utf-8-sig"))
        given |= {key: tuple(value) for key, value in given.items() if isinstance(value, list)}
        entry = Entry(**given)
        if not (isinstance(entry.files, tuple) and isinstance(entry.classes, tuple)):
            raise TypeError("files and classes are lists")
        for name in entry.files:
            if ".." in Path(name).parts or Path(name).is_absolute():
                raise ValueError(f"{name} lies outside the folder")
    except (ValueError, TypeError) as error:
        raise ArenaError(f"can't read {ENTRY_FILE}: {error}", hint="mend or remove it") from None
    return entry


def likely_files(source: Source) -> list[Path]:
    """A submission's Python files, the likeliest to hold its agent first."""
    if not source.path.is_dir():
        return [source.path]
    entry = entry_of(source)
    listed = [source.path / name for name in entry.files] if entry else []
    others = by_likelihood(file for file in walk([source.path]) if file.suffix == ".py")
    return [file for file in dict.fromkeys([*listed, *others]) if file.is_file()]


def by_likelihood(files: Iterable[Path]) -> list[Path]:
    """Throw-away names last; then the nearest to the top, and the shortest name, first."""

    def doubts(file: Path) -> tuple[object, ...]:
        return sum(map(looks_throw_away, file.parts)), len(file.parts), len(file.name), file

    return sorted(files, key=doubts)


def looks_throw_away(name: str) -> bool:
    """As `agent_old.py` and `RandomOpponent` do."""
    return any(word.lower() in _THROW_AWAY for word in _WORD.findall(name))
