"""What can go wrong with a database, each as one line with the way out."""

from collections.abc import Iterable
from difflib import get_close_matches


class DatabaseError(Exception):
    """The file can't be used."""

    def __init__(self, problem: str, *, hint: str) -> None:
        super().__init__(f"{problem}; {hint}")
        self.problem = problem
        self.hint = hint


class QueryError(DatabaseError):
    """The file is sound, but the query is wrong."""


def not_found(problem: str, text: str, known: Iterable[str], otherwise: str) -> QueryError:
    """The way out is the nearest known name, in any letter case, or else `otherwise`."""
    spellings = {name.lower(): name for name in known}
    nearest = get_close_matches(text.lower(), spellings, n=1)
    way_out = f"did you mean {spellings[nearest[0]]!r}?" if nearest else otherwise
    return QueryError(f"{problem} {text!r}", hint=way_out)
