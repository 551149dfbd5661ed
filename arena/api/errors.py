"""The errors that a user can mend. Each is one line: the thing, the cause and the way out."""

import re
from collections.abc import Iterable

DROP_IN_PREFIX = "arena_drop_in_"
"""Begins the name of the private package that a drop-in is imported as."""


class ArenaError(Exception):
    """A job could not be done. A command prints the message and exits with status 1.

    The message is `problem`, and then `hint` after a semicolon.

    :param args: what went wrong, usually as one text.
    :param hint: what the user can do about it.
    """

    def __init__(self, *args: object, hint: str | None = None) -> None:
        self.problem = str(Exception(*args))
        self.hint = hint
        super().__init__(*(args if hint is None else [f"{self.problem}; {hint}"]))


class UsageError(ArenaError, ValueError):
    """A name, option, move or position is wrong. A command exits with status 2."""


def usage_error(error: Exception, context: str = "") -> UsageError:
    """Another error's problem and hint as a `UsageError`, with `context` before the problem."""
    if isinstance(error, ArenaError):
        return UsageError(context + error.problem, hint=error.hint)
    return UsageError(context + str(error))


def suggest(word: str, known: Iterable[str]) -> str:
    """The way out of a misspelling: the nearest known word, or else the choices."""
    from difflib import get_close_matches

    choices = list(dict.fromkeys(known))
    if nearest := get_close_matches(word[:100].lower(), choices, n=1):
        return f"did you mean {nearest[0]!r}?"
    if not choices:
        return "there are none"
    return f"choose from {', '.join(choices[:30])}{', ...' if len(choices) > 30 else ''}"


def with_plain_modules(text: str) -> str:
    """A message, with a drop-in's modules named as its author knows them: `helper`, or `.`."""
    package = rf"\b{DROP_IN_PREFIX}[0-9a-f]+"
    return re.sub(package, ".", re.sub(rf"{package}\.", "", text))


def summarise(error: BaseException) -> str:
    """Any exception as one line."""
    try:
        message = " ".join(with_plain_modules(str(error)).split())[:500]
    except Exception:  # The exception may be an agent's, with a broken __str__.
        message = ""
    if isinstance(error, ArenaError):
        return message
    return f"{type(error).__name__}: {message}".removesuffix(": ")
