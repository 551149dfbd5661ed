"""A tournament's format: given the plan and the results so far, which matches come next."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sqlalchemy import Connection

from arena_db.records import MatchRecord

Seating = tuple[int, ...]
"""The entrant in each seat. An entrant is its place in the plan, from 0."""


class Pairing(NamedTuple):
    """One match of the schedule. Numbers count from 1, and rounds never go down as they do."""

    number: int
    round: int
    seating: Seating


class Schedule(NamedTuple):
    """The matches from the first up to number `size`, whether they are stored yet or not.

    `pairings` may leave out those that the same format has given before.
    """

    size: int
    pairings: Iterator[Pairing]


class ResultsSoFar(NamedTuple):
    """A tournament's stored matches, for a format to query."""

    connection: Connection
    tournament: int


class Format(ABC):
    """The runner plays what `schedule` gives and is not yet stored, and then asks again.

    The tournament ends when the schedule has nothing new, or as soon as the format `is_decided`.
    """

    may_end_early = False

    @property
    @abstractmethod
    def size(self) -> int:
        """The most matches that the tournament can have."""

    @property
    def description(self) -> str:
        """A few words for a heading, where the format is not a plain one."""
        return ""

    @abstractmethod
    def schedule(self, results: ResultsSoFar) -> Schedule:
        """Every match that the results so far call for. More results may only add to it."""

    def tuned_values(self, round_: int, entrant: int) -> Sequence[float]:
        """In a tuning, an entrant's value for each range, or none if it plays as it was entered."""
        return ()

    def admit(self, records: list[MatchRecord]) -> list[MatchRecord]:
        """Take finished matches in any order, and return those that are to be stored now."""
        return records

    @property
    def is_decided(self) -> bool:
        """Whether the matches that were admitted make the rest of the schedule needless."""
        return False

    @property
    def status(self) -> str:
        """A few words for the progress bar."""
        return ""
