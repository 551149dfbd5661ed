"""Nash averaging (Balduzzi and others, 2018): a rating that copies of an agent can't move.

The results make a zero-sum game in which each player picks an agent. An agent's weight is its share
of that game's equilibrium of greatest entropy, and its rating is its lead over that mixture.
"""

from itertools import permutations

import numpy as np
from scipy.linalg import orth
from scipy.optimize import linprog, minimize
from scipy.special import logsumexp, softmax

from arena.api.errors import ArenaError
from arena.ratings.elo import ELO
from arena.ratings.results import Flags, Floats, Results, totals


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

    By Tucker's theorem, there is an equilibrium in which each agent either has weight or loses.
    """
    size = len(leads)
    found = linprog(
        np.ones(size),
        A_ub=np.vstack([leads, leads - np.eye(size)]),
        b_ub=np.concatenate([np.zeros(size), -np.ones(size)]),
    )
    if found.x is None:
        raise ArenaError(f"no equilibrium was found: {found.message}", hint="use --method elo")
    used: Flags = found.x > -leads @ found.x
    return used
