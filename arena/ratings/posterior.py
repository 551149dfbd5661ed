"""Strengths from matches of two seats whose pairings followed the results, as Swiss rounds do.

A lucky agent then meets other lucky ones, and maximum likelihood stretches the scale. A posterior
is valid however the pairs were chosen, if its prior fits the field. So the strengths get a normal
prior whose width is fitted too (empirical Bayes), and the posterior is approximated by a normal
distribution (variational Bayes). All is in log odds.
"""

import math
from typing import NamedTuple

import numpy as np

from arena.ratings.results import Floats, Ints, Results, distinct, totals

_TYPICAL_VARIANCE = 3.0  # A deviation of 300 Elo.
_TYPICAL_AGENTS = 2.0
"""The field's variance leans to the typical one, as if so many more agents had shown that."""
_MAX_VARIANCE = 16.0  # 700 Elo. Results without an upset would raise it for ever.
_ASSUMED_MEETINGS = 10.0
_MAX_STEP = 1.0
_MAX_STEPS = 500
_TOLERANCE = 1e-7


class Posterior(NamedTuple):
    """Of each agent's strength, and last the first seat's advantage."""

    mean: Floats
    covariance: Floats
    response: Floats
    """How the mean moves with the sum of each parameter's surprises."""


def posterior(results: Results, size: int, advantage_precision: float) -> Posterior:
    """Fit `size` parameters. Each step is Newton's, and then updates all that it took as given."""
    first, second = results.agents.T
    columns = np.column_stack([first, second, np.full(len(first), size - 1)])
    signs = np.array([1.0, -1.0, 1.0])
    cells, cell_signs = columns[:, :, None] * size + columns[:, None, :], np.outer(signs, signs)
    scores = (1 + np.sign(results.places[:, 1] - results.places[:, 0])) / 2

    mean = np.zeros(size)
    covariance: Floats = np.zeros((size, size))
    precision, dispersion = 1 / _TYPICAL_VARIANCE, 1.0
    for _ in range(_MAX_STEPS):
        # The logistic curve, averaged over what is unknown of a lead, is nearly a flatter one.
        variances = (covariance.ravel()[cells] * cell_signs).sum(axis=(1, 2))
        flattening = 1 / np.sqrt(1 + math.pi / 8 * variances)
        chances = (1 + np.tanh(flattening * (mean[columns] @ signs) / 2)) / 2
        surprises, slopes = scores - chances, flattening * chances * (1 - chances)

        prior = np.append(np.full(size - 1, precision), advantage_precision)
        gradient = totals(columns, surprises[:, None] * signs, size) / dispersion - prior * mean
        information = totals(cells, slopes[:, None, None] * cell_signs, size * size) / dispersion
        covariance = np.linalg.inv(information.reshape(size, size) + np.diag(prior)).astype(float)
        step = covariance @ gradient
        mean += step / max(1, np.abs(step).max() / _MAX_STEP)

        # MacKay's update, by how many of the strengths the results have determined.
        determined = size - 1 - precision * covariance.diagonal()[:-1].sum()
        squares = mean[:-1] @ mean[:-1] + _TYPICAL_AGENTS * _TYPICAL_VARIANCE
        earlier = precision
        precision = 1 / min(squares / (determined + _TYPICAL_AGENTS), _MAX_VARIANCE)
        dispersion = _dispersion(
            results.meetings, np.where(first < second, surprises, -surprises), determined, chances
        )
        if max(np.abs(step).max(), abs(precision / earlier - 1)) < _TOLERANCE:
            break

    # The prior's width is itself uncertain, and the whole scale moves with it.
    drift = covariance @ np.append(precision * mean[:-1], 0)
    of_width = 2 / (determined + _TYPICAL_AGENTS) * np.outer(drift, drift)
    return Posterior(mean, covariance + of_width, covariance / dispersion)


def _dispersion(meetings: Ints, surprises: Floats, determined: float, chances: Floats) -> float:
    """How many matches count as one, where those of a meeting tend to go the same agent's way."""
    count = distinct(meetings)
    seen = float((totals(meetings, surprises) ** 2).sum() / (chances * (1 - chances)).sum()) * count
    return max(1.0, (seen + _ASSUMED_MEETINGS) / (max(count - determined, 0) + _ASSUMED_MEETINGS))
