"""Command lines, as this system's users type them.

On Windows a backslash parts folders and escapes nothing, and `cmd.exe` knows only double quotes.
"""

import os
import re
import shlex
from collections.abc import Iterable

IS_WINDOWS = os.name == "nt"

_PLAIN = re.compile(r"[\w+=:./\\-]+")
# Single quotes around a whole word are read too, so that one file can serve every system.
_WORD = re.compile(r"""'([^']*)'(?!\S)|(?:"[^"]*"|[^\s"])+|(")""")
_QUOTED = re.compile(r'"((?:[^"]|"")*)"')


def split_command(command: str) -> list[str]:
    """The words of a command that a user wrote, on any system. No shell expands them.

    :param command: a program and its arguments, with quotes around a word that has spaces.
    :returns: the words, without their quotes.
    :raises ValueError: if a quotation is not closed.
    """
    if not IS_WINDOWS:
        return shlex.split(command)
    return [_unquoted(found) for found in _WORD.finditer(command)]


def quote(word: str) -> str:
    if not IS_WINDOWS:
        return shlex.quote(word)
    return word if _PLAIN.fullmatch(word) else '"{}"'.format(word.replace('"', '""'))


def join_command(words: Iterable[str]) -> str:
    return " ".join(map(quote, words))


def _unquoted(found: re.Match[str]) -> str:
    if found[2]:
        raise ValueError("No closing quotation")
    if found[1] is not None:
        return found[1]
    return _QUOTED.sub(lambda part: part[1].replace('""', '"'), found[0])
