"""The field that is rated: stored entrants as distinct versions, with their results as arrays."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from arena.ratings.results import Flags, Ints, Results


class Version(NamedTuple):
    """An entrant's code and options under one budget: the thing that has a rating."""

    agent: str
    """Its latest label."""
    name: str
    plugin: str
    fingerprint: str
    budget: str


@dataclass(frozen=True)
class Field:
    """All that was played under one set of rules."""

    game: str
    rules_version: int
    ranked_by_payoff: bool
    versions: Sequence[Version]
    results: Results
    outcomes: Ints
    """For each match and seat, an index into `scores.OUTCOMES`."""
    forfeits: Flags
    has_luck: bool
    """Whether a round is one draw among many, of an opening, of dice or of cards."""
    is_adaptive: bool
    """Whether some of the pairings followed the results, as Swiss rounds do."""
