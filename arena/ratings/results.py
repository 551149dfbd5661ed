"""Results as arrays, and which of them are evidence."""

from dataclasses import dataclass, fields
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]

CONFIDENCE = 0.95
ENOUGH = 5
"""Fewer rounds, openings or meetings than this say little of how much results vary among them."""
FEWEST_OPENINGS = 3
"""From two, Student's t would make an interval six times as wide as the normal one."""

_MAX_CODE = 2**62
_SPARSE = 4  # Codes that are denser than one in so many are quicker to count than to sort.


@dataclass(frozen=True)
class Results:
    """A row for each match. The first three arrays have a column for each seat."""

    agents: Ints
    """Who sat there, numbered from 0."""
    places: Ints
    payoffs: Floats
    rounds: Ints
    """Equal for matches that share an opening and dice."""
    repeats: Flags
    """Whether the match could only be an earlier one again."""
    openings: Ints
    """As `rounds`, but also equal for the rounds that play one line of a book."""

    @cached_property
    def cycles_a_book(self) -> bool:
        """Whether openings recur, and are enough to show how much the results depend on them."""
        return FEWEST_OPENINGS <= distinct(self.openings) < distinct(self.rounds)

    @cached_property
    def meetings(self) -> Ints:
        """Equal for the matches of one group of agents in one round: with two seats, a pair."""
        return numbered(self.rounds, *np.sort(self.agents).T)

    def without_repeats(self) -> "Results":
        if not self.repeats.any():
            return self
        return Results(*(getattr(self, field.name)[~self.repeats] for field in fields(self)))


def numbered(*columns: Ints) -> Ints:
    """Number the distinct rows of some columns of small natural numbers, from 0."""
    codes = np.zeros(len(columns[0]), np.int64)
    for column in columns:
        radix = int(column.max(initial=0)) + 1
        if int(codes.max(initial=0)) * radix > _MAX_CODE:
            codes = numbered(codes)
        codes = codes * radix + column
    if codes.max(initial=0) > _SPARSE * len(codes):
        return np.unique(codes, return_inverse=True)[1]
    ranks: Ints = np.cumsum(np.bincount(codes) > 0) - 1
    return ranks[codes]


def distinct(codes: Ints) -> int:
    return int(np.count_nonzero(np.bincount(codes)))


def firsts(codes: Ints) -> Ints:
    """Where each of the numbers that `numbered` gave first occurs."""
    places = np.full(codes.max(initial=-1) + 1, len(codes))
    np.minimum.at(places, codes, np.arange(len(codes)))
    return places


def totals(codes: Ints, values: Floats | Flags, size: int = 0) -> Floats:
    """The sum of the values under each number."""
    return np.bincount(codes.ravel(), values.ravel(), size).astype(float, copy=False)


def find_repeats(agents: Ints, rounds: Ints, openings: Ints, games: Ints) -> Flags:
    """The matches that were bound to repeat an earlier one. `games` numbers the lists of moves.

    Agents that have ever played one opening in two ways, through dice or choices of their own,
    repeat a match only by coincidence. That is a fresh sample, and to drop it would favour the
    long and rare matches.
    """
    seatings = numbered(*agents.T)
    starts = numbered(seatings, openings)
    has_varied = totals(seatings, games != games[firsts(starts)][starts]) > 0
    # Two tournaments with one seed have their rounds in common, dice and all.
    samples = numbered(starts, games, np.where(has_varied[seatings], rounds, 0))
    repeats = np.ones(len(agents), bool)
    repeats[firsts(samples)] = False
    return repeats


def groups_that_met(results: Results, size: int) -> Ints:
    """For each agent, the lowest-numbered one that a chain of matches links it to.

    In a game for one, agents meet by playing the same round.
    """
    agents = results.agents
    first = agents[:, :1]
    if agents.shape[1] == 1:
        rounds = numbered(results.rounds)
        first = first[firsts(rounds)][rounds]
    met = np.eye(size, dtype=bool)
    met[first, agents] = met[agents, first] = True
    groups = np.arange(size)
    while ((lowest := np.where(met, groups, size).min(axis=1)) != groups).any():
        groups = lowest[lowest]
    return groups
