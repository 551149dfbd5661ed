"""Options that name files. A relative path holds wherever the agent's process runs."""

import re
from contextlib import suppress
from pathlib import Path

from arena.discovery.sources import Source
from arena.text.commands import quote

_LOOKS_LIKE_A_PATH = re.compile(r".*[/\\].*\w|.*\w.*[/\\]|.+\.[A-Za-z]\w*")
_LOG_OPTION = re.compile(r"(.*[\W_])?log[\W_]?(file|path)?", re.IGNORECASE)
_MAX_WORDS = 20


def is_for_a_log(option: str) -> bool:
    """Whether its name says so, as `debug_log_file` does. What an engine writes can't be seen."""
    return bool(_LOG_OPTION.fullmatch(option))


def locate(value: str, source: Source, directory: Path) -> tuple[str, list[Path]]:
    """An option's value with its paths made absolute, and the files that it names.

    The value is one path, or a command with paths among its words. A path is looked for in the
    drop-in's own folder, where it is left as it is, and then in `directory`.
    """
    if found := _find(value, source, directory):
        return found
    words = re.split(r"(\s+)", value)
    files = []
    if 1 < len(words) <= 2 * _MAX_WORDS:
        for index, word in enumerate(words):
            if _LOOKS_LIKE_A_PATH.fullmatch(word) and (found := _find(word, source, directory)):
                words[index] = word if found[0] == word else quote(found[0])
                files += found[1]
    return "".join(words), files


def locate_path(value: str, source: Source, directory: Path) -> tuple[str, list[Path]]:
    """`locate`, for an option whose type says that it is one path."""
    for folder in (source.folder, directory) if source.is_drop_in else (directory,):
        with suppress(OSError, ValueError, RuntimeError):
            if (path := Path(_absolute(value, folder))).is_file():
                return str(path), [path]
            if path.is_dir():
                return str(path), []
    return value, []


def is_file_under(folder: Path, name: str) -> bool:
    """Whether an untrusted name leads down from the folder to a file, by no link and no `..`."""
    with suppress(OSError, ValueError, RuntimeError):
        path = (root := folder.resolve()) / name
        return path.is_relative_to(root) and path.resolve() == path and path.is_file()
    return False


def _find(text: str, source: Source, directory: Path) -> tuple[str, list[Path]] | None:
    is_pathlike = bool(_LOOKS_LIKE_A_PATH.fullmatch(text[:4096]))
    with suppress(OSError, ValueError, RuntimeError):
        if source.is_drop_in and (source.folder / text).is_file():
            return text, [source.folder / text]
        path = Path(_absolute(text, directory))
        # For an installed agent, a bare word such as `stockfish` may mean a program on the PATH.
        if (is_pathlike or source.is_drop_in) and path.is_file():
            return _absolute(text, directory), [path]
        is_elsewhere = source.is_drop_in and not (source.folder / text).is_dir()
        if is_pathlike and is_elsewhere and path.is_dir():
            return _absolute(text, directory), []  # It may be for output, so it decides nothing.
    return None


def _absolute(text: str, directory: Path) -> str:
    """Links are kept, since a program such as a virtual environment's `python` depends on that."""
    return str(directory / Path(text).expanduser())
