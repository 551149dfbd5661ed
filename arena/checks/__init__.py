"""Conformance checks: what a student runs before handing in, and an author before publishing."""

from typing import NamedTuple


class CheckResult(NamedTuple):
    """One check of one game or agent."""

    subject: str
    check: str
    problem: str | None
    """None where it passed."""


class Violation(Exception):
    """A rule of the API is broken. The message says how to mend it."""


def require(holds: object, problem: str) -> None:
    if not holds:
        raise Violation(problem)
