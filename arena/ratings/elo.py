"""Elo by maximum likelihood, with intervals that allow for correlated matches.

A match is read as choices: first place is chosen from all the seats, second from the rest, and so
on, each seat with odds of e^strength. That is Plackett-Luce, and with two seats Bradley-Terry.
Seats that tie share their choice, so a draw is half a win. The first seat adds an advantage to its
strength, which is the last of the parameters.
"""

import math
from dataclasses import dataclass
from functools import cached_property
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from arena.ratings.posterior import posterior
from arena.ratings.results import (
    CONFIDENCE,
    ENOUGH,
    Flags,
    Floats,
    Ints,
    Results,
    distinct,
    firsts,
    numbered,
    totals,
)
from arena.ratings.student import student

ELO = 400 / math.log(10)
"""Elo points in one unit of log odds."""
Z = NormalDist().inv_cdf((1 + CONFIDENCE) / 2)

VIRTUAL_DRAWS = 1.0
"""The prior: so many for each agent, spread over the matches that it played."""

_ADVANTAGE_PRIOR = (ELO / 400) ** 2  # The precision of a normal prior, 400 Elo wide.
_ASSUMED_MEETINGS = 2.0
_MAX_STEP = 1.0  # Newton's method overshoots where the likelihood is flat.
_MAX_STEPS = 500
_TOLERANCE = 1e-7


class Estimate(NamedTuple):
    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Ratings:
    elo: Floats
    """Each agent's, and last the first seat's advantage. Each group's mean is 0."""
    covariance: Floats
    by_opening: Floats
    """The covariance as it shows from opening to opening. It can only widen an interval."""
    openings: int
    cycles_a_book: bool

    def rating(self, agent: int, anchor: int | None = None) -> Estimate:
        value, error = self._difference(agent, anchor)
        return Estimate(value, value - Z * error, value + Z * error)

    def advantage(self) -> Estimate:
        return self.rating(-1)

    def superiority(self, agent: int, other: int) -> float:
        """The likelihood that one agent is stronger than another."""
        value, error = self._difference(agent, other)
        return NormalDist().cdf(value / error)

    def _difference(self, agent: int, other: int | None) -> tuple[float, float]:
        value, both = self.elo[agent], (self.covariance, self.by_opening)
        variances = [each[agent, agent] for each in both]
        if other is not None:
            value -= self.elo[other]
            variances = [c[agent, agent] + c[other, other] - 2 * c[agent, other] for c in both]
        variance, by_opening = variances
        if by_opening and (self.cycles_a_book or by_opening > variance + _TOLERANCE):
            # There may be few openings, so the error is scaled to give Student's interval.
            variance = max(variance, by_opening * (student(self.openings - 1) / Z) ** 2)
        return float(value), math.sqrt(max(variance, 0))


@dataclass(frozen=True)
class _Choices:
    """A row for each choice and a column for each seat."""

    agents: Ints
    offered: Flags
    chosen: Floats
    """How many times each seat was chosen."""

    def chances(self, strengths: Floats) -> Floats:
        merits = strengths[self.agents]
        merits[:, 0] += strengths[-1]
        odds = np.exp(merits - merits[:, :1]) * self.offered
        chances: Floats = odds / odds.sum(axis=1, keepdims=True)
        return chances

    def surprises(self, strengths: Floats) -> Floats:
        """How much more often each seat was chosen than expected: the likelihood's gradient."""
        return self.chosen - self.times[:, None] * self.chances(strengths)

    def scatter(self, strengths: Floats, shares: Floats | None = None) -> Floats:
        """The gradient's second moment, if seats are chosen by `shares`.

        By default they are chosen as the model expects, which gives Fisher's information.
        """
        size, chances = len(strengths), self.chances(strengths)
        shares = chances if shares is None else shares
        weights = self.times[:, None] * shares
        mixed = _products(self.agents, weights - self.times[:, None] * chances / 2, chances, size)
        alone = np.diag(_by_parameter(self.agents, weights, size))
        alone[-1, :-1] = alone[:-1, -1] = totals(self.agents[:, 0], weights[:, 0], size - 1)
        return alone - mixed - mixed.T

    def merged(self) -> "_Choices":
        """With a row for each distinct offer, which makes a long tournament cheap to fit."""
        offers = numbered(*np.where(self.offered, self.agents + 1, 0).T)
        kept = firsts(offers)
        chosen = np.column_stack([totals(offers, seat) for seat in self.chosen.T])
        return _Choices(self.agents[kept], self.offered[kept], chosen)

    def joined(self, other: "_Choices") -> "_Choices":
        return _Choices(
            np.vstack([self.agents, other.agents]),
            np.vstack([self.offered, other.offered]),
            np.vstack([self.chosen, other.chosen]),
        )

    def weighted(self, weights: Floats) -> "_Choices":
        return _Choices(self.agents, self.offered, self.chosen * weights[:, None])

    @cached_property
    def times(self) -> Floats:
        times: Floats = self.chosen.sum(axis=1)
        return times


def fit(results: Results, groups: Ints, *, is_adaptive: bool = False) -> Ratings:
    """Rate the agents. `groups` says which of them are on one scale.

    Results whose pairing `is_adaptive`, and so followed earlier results, need a posterior.
    """
    results, size = results.without_repeats(), len(groups) + 1
    matches, played = _choices(results)
    # Only differences within a group are determined, so hold each group's mean at 0.
    means = np.zeros((size, size))
    means[:-1, :-1] = (groups[:, None] == groups) / np.bincount(groups)[groups]
    if is_adaptive:
        strengths, covariance, response = posterior(results, size, _ADVANTAGE_PRIOR)
        centred = np.eye(size) - means
        covariance, response = centred @ covariance @ centred, centred @ response
    else:
        strengths, covariance, response = _most_likely(results, matches, played, means)
    by_opening = response @ _noise_by_opening(results, matches, played, strengths) @ response.T
    covariances = ELO**2 * covariance, ELO**2 * by_opening
    return Ratings(ELO * strengths, *covariances, distinct(results.openings), results.cycles_a_book)


def _most_likely(
    results: Results, matches: Ints, played: _Choices, means: Floats
) -> tuple[Floats, Floats, Floats]:
    """The strengths, their covariance, and how they move with the likelihood's gradient."""
    size, prior = len(means), _virtual_draws(results.agents)
    both = played.joined(prior).merged()
    ridge = np.diag([0] * (size - 1) + [_ADVANTAGE_PRIOR])

    strengths = np.zeros(size)
    for _ in range(_MAX_STEPS):
        gradient = _by_parameter(both.agents, both.surprises(strengths), size) - ridge @ strengths
        information = both.scatter(strengths) + ridge + means
        step = np.linalg.solve(information, gradient)
        longest = np.abs(step).max()
        strengths += step / max(1, longest / _MAX_STEP)
        if longest < _TOLERANCE:
            break

    # The sandwich estimator. Each virtual draw counts as a toss of a fair coin, which keeps an
    # interval open where nothing was a surprise: at 100%, or after nothing but draws.
    fair = np.full(prior.chosen.shape, 1 / prior.chosen.shape[1])
    noise = _noise(results, matches, played, strengths) + prior.scatter(strengths, fair) + ridge
    inverse = np.linalg.inv(information).astype(float)
    return strengths, inverse @ noise @ inverse, inverse


def _choices(results: Results) -> tuple[Ints, _Choices]:
    """The choices that the matches made, and the match of each.

    Those left at the end were not chosen among, even if they tie: many games only name a winner.
    """
    places, last = results.places, results.places.max(axis=1)
    found = [
        np.flatnonzero((places == place).any(axis=1) & ((place == 1) | (place < last)))
        for place in range(1, places.shape[1])
    ]
    matches = np.concatenate(found)
    at_stake = np.repeat(np.arange(1, places.shape[1]), [len(each) for each in found])[:, None]
    chosen = places[matches] == at_stake
    shares = chosen / chosen.sum(axis=1, keepdims=True)
    return matches, _Choices(results.agents[matches], places[matches] >= at_stake, shares)


def _virtual_draws(agents: Ints) -> _Choices:
    draws = _Choices(agents, np.ones(agents.shape, bool), np.ones(agents.shape) / agents.shape[1])
    return draws.weighted(VIRTUAL_DRAWS * _rarity(agents)).merged()


def _rarity(agents: Ints) -> Floats:
    """For each row, the share that it is of an agent's rows, averaged over its agents."""
    rarity: Floats = (1 / np.bincount(agents.ravel())[agents]).mean(axis=1)
    return rarity


def _noise(results: Results, matches: Ints, played: _Choices, strengths: Floats) -> Floats:
    """The covariance of the gradient, from how much it differs from meeting to meeting."""
    size, meetings = len(strengths), results.meetings[matches]
    one_each = firsts(meetings)
    surprises = played.surprises(strengths)
    by_agent = np.take_along_axis(surprises, np.argsort(played.agents), axis=1)
    members = np.sort(played.agents[one_each])
    sums = np.column_stack([totals(meetings, each) for each in (*by_agent.T, surprises[:, 0])])
    parameters = np.column_stack([members, np.full(len(members), size - 1)])
    seen = _outer_sum(parameters, sums, sums, size)
    # Few meetings show too little spread, and one shows none, so the model vouches for some more.
    shortfall = _ASSUMED_MEETINGS * _rarity(members)
    assumed = played.weighted(np.minimum(shortfall, 1)[meetings]).merged().scatter(strengths)
    return _round_effect(results.rounds[matches[one_each]], members, sums[:, :-1]) * seen + assumed


def _noise_by_opening(
    results: Results, matches: Ints, played: _Choices, strengths: Floats
) -> Floats:
    """As `_noise`, from opening to opening.

    Openings may sway one agent alone, and more rounds of one opening tell nothing of others.
    """
    size, count = len(strengths), distinct(results.openings)
    if count < ENOUGH and not results.cycles_a_book:
        return np.zeros((size, size))
    openings, surprises = numbered(results.openings[matches]), played.surprises(strengths)
    sums = totals(openings[:, None] * size + played.agents, surprises, count * size)
    sums = sums.reshape(count, size)
    sums[:, -1] = totals(openings, surprises[:, 0])
    noise: Floats = np.cov(sums, rowvar=False) * count
    return noise


def _round_effect(rounds: Ints, members: Ints, surprises: Floats) -> float:
    """How much the variance grows because an opening suits an agent against all its opponents.

    It is one figure for the whole field, since a few rounds can't give one for each agent.
    """
    rounds_played = numbered(np.repeat(rounds, members.shape[1]), members.ravel())
    agents = distinct(members.ravel())
    apart = float((surprises**2).sum())
    if len(cells := totals(rounds_played, surprises)) == agents or apart < _TOLERANCE:
        return 1.0
    together = float((cells**2).sum()) * len(cells) / (len(cells) - agents)
    return max(1.0, together / (apart * members.size / (members.size - agents)))


def _by_parameter(agents: Ints, values: Floats, size: int) -> Floats:
    """Sum values by seat under their agents, and the first seat's under the advantage too."""
    sums = totals(agents, values, size)
    sums[-1] = values[:, 0].sum()
    return sums


def _products(agents: Ints, left: Floats, right: Floats, size: int) -> Floats:
    """`_outer_sum` of values by seat, where the first seat's also bear on the advantage."""
    parameters = np.column_stack([agents, np.full(len(agents), size - 1)])
    left, right = (np.column_stack([each, each[:, 0]]) for each in (left, right))
    return _outer_sum(parameters, left, right, size)


def _outer_sum(parameters: Ints, left: Floats, right: Floats, size: int) -> Floats:
    """The sum of the rows' outer products, with each entry put under its two parameters."""
    total = np.zeros(size * size)
    for rows, values in zip(parameters.T, left.T, strict=True):
        total += totals(rows[:, None] * size + parameters, values[:, None] * right, size * size)
    return total.reshape(size, size)
