"""Nash averaging (Balduzzi and others, 2018): a rating that copies of an agent can't move.

The results make a zero-sum game in which each player picks an agent. An agent's weight is its share
of that game's equilibrium of greatest entropy, and its rating is its lead over that mixture.
"""

from itertools import permutations

import numpy as np
from scipy.linalg import orth
from scipy.optimize import minimize
from scipy.special import logsumexp, softmax

from arena.ratings.elo import ELO
from arena.ratings.results import Flags, Floats, Results, totals

_GAP = 1e-15
_SHARE = 0.2
_TO_THE_EDGE = 0.9
_MAX_STEPS = 200


def measured_leads(results: Results, size: int, *, by_payoff: bool) -> Floats:
    """Each agent's mean lead over each other, which is NaN if they never met.

    A lead is 1 for finishing ahead and -1 for behind, or else half the difference in payoff.
    """
    agents = results.agents.T
    sums, meetings = np.zeros((2, size * size))
    for one, other in permutations(range(len(agents)), 2):
        if by_payoff:
            leads = (results.payoffs[:, one] - results.payoffs[:, other]) / 2
        else:
            leads = np.sign(results.places[:, other] - results.places[:, one]).astype(float)
        pairings = agents[one] * size + agents[other]
        sums += totals(pairings, leads, size * size)
        meetings += np.bincount(pairings, minlength=size * size)
    means = (sums / np.where(meetings, meetings, np.nan)).reshape(size, size)
    np.fill_diagonal(means, 0)
    return means


def leads_by_elo(elos: Floats) -> Floats:
    """The leads that ratings predict."""
    leads: Floats = np.tanh(np.subtract.outer(elos, elos) / (2 * ELO))
    return leads


def leads_by_least_squares(measured: Floats) -> Floats:
    """The differences of one number for each agent that fit the measured leads best."""
    met = ~np.isnan(measured)
    laplacian = np.diag(met.sum(axis=1)) - met
    strengths = np.linalg.lstsq(laplacian, np.nansum(measured, axis=1))[0]
    leads: Floats = np.subtract.outer(strengths, strengths)
    return leads


def maxent_nash(leads: Floats) -> Floats:
    """The mixture of greatest entropy that no agent has a lead over. `leads` is antisymmetric."""
    leads = leads / (np.abs(leads).max() or 1)
    used = _support(leads)
    # Each agent in use must be exactly level with the mixture, and the rest no better. An
    # orthonormal basis for the equations keeps the problem well conditioned.
    equations = orth(leads[np.ix_(used, used)].T, rcond=1e-9).T
    constraints = np.vstack([equations, leads[np.ix_(~used, used)]])

    def dual(multipliers: Floats) -> tuple[float, Floats]:
        logits = -multipliers @ constraints
        return float(logsumexp(logits)), -constraints @ softmax(logits)

    multipliers = np.zeros(len(constraints))
    if len(constraints):
        bounds = [(-np.inf, np.inf)] * len(equations) + [(0.0, np.inf)] * int((~used).sum())
        multipliers = minimize(
            dual,
            multipliers,
            jac=True,
            method="L-BFGS-B",
            bounds=bounds,
            options={"ftol": 0.0, "gtol": 1e-12},
        ).x
    weights = np.zeros(len(leads))
    weights[used] = softmax(-multipliers @ constraints)
    return weights


def _support(leads: Floats) -> Flags:
    """The agents that some equilibrium uses.

    An interior-point method ends at an equilibrium in which each agent either has weight or loses
    (Goldman and Tucker). SciPy's `linprog` goes on to a vertex, which may leave out some of them.
    """
    size = len(leads)
    # An agent's slack is how far its lead over the mixture is below a bound that tends to 0.
    weights = np.full(size, 1 / size)
    slacks = 2 - leads @ weights
    system = np.block([[-leads, np.ones((size, 1))], [np.ones((1, size)), np.zeros((1, 1))]])
    for _ in range(_MAX_STEPS):
        if (gap := weights @ slacks / size) < _GAP:
            break
        # Newton's step towards the point at which each weight times its slack is a share of that.
        wanted = _SHARE * gap / weights - slacks
        step = np.linalg.solve(system + np.diag([*slacks / weights, 0]), [*wanted, 0])[:-1]
        slack_step = wanted - slacks / weights * step
        steepest = max(-(step / weights).min(), -(slack_step / slacks).min())
        length = _TO_THE_EDGE / max(steepest, _TO_THE_EDGE)
        weights, slacks = weights + length * step, slacks + length * slack_step
    used: Flags = weights > slacks
    return used
