"""The choices that queries take, kept apart so that `arena --help` imports no SQL library."""

from typing import Any, Literal, get_args

from arena.api.errors import UsageError, suggest

Outcome = Literal["win", "draw", "loss", "forfeit", "error"]
Table = Literal["results", "moves", "matches", "logs", "verdicts", "entrants", "tournaments"]


def check_choice(kind: str, choice: object, literal: Any) -> None:
    """Refuse what is neither None nor one of a `Literal`'s words."""
    if choice not in (None, *get_args(literal)):
        hint = suggest(str(choice), get_args(literal))
        raise UsageError(f"there is no {kind} {choice!r:.60}", hint=hint)
