"""Tournaments between agents of known strength, made up as arrays."""

from itertools import combinations

import numpy as np

from arena.ratings import elo
from arena.ratings.payoffs import mean_payoffs
from arena.ratings.results import Results, groups_that_met

LOG_ODDS = np.log(10) / 400


def results_of(agents, places, rounds=None, payoffs=None, book=None):
    """By default each match is a round of its own. `book` is the number of openings cycled."""
    agents, places = np.array(agents), np.array(places)
    rounds = np.arange(len(agents)) if rounds is None else np.array(rounds)
    payoffs = -1.0 * places if payoffs is None else np.array(payoffs, float)
    openings = rounds % book if book else rounds
    return Results(agents, places, payoffs, rounds, np.zeros(len(agents), bool), openings)


def rated(results, **how):
    return elo.fit(results, groups_that_met(results, results.agents.max() + 1), **how)


def schedule(entrants, rounds, seats=2, gauntlet=False):
    """Each match's agents and round. The rotations of a group are neighbours."""
    groups = [g for g in combinations(range(entrants), seats) if 0 in g or not gauntlet]
    seatings = [group[shift:] + group[:shift] for group in groups for shift in range(seats)]
    return np.tile(seatings, (rounds, 1)), np.repeat(np.arange(rounds), len(seatings))


def duels(rng, elos, rounds, *, advantage=0, draws=0.0, luck="match", gauntlet=False):
    """Two-seat results whose expected scores follow the Elo curve exactly.

    `luck` says what shares one random number: nothing but a `match`; a `pair`, in which it helps
    the same agent twice; a `seat` of a pair, as a lopsided opening does; or an agent's `round`.
    """
    agents, in_round = schedule(len(elos), rounds, gauntlet=gauntlet)
    first, second = np.array(elos)[agents].T
    expected = 1 / (1 + np.exp(-(first - second + advantage) * LOG_ODDS))
    dice = rng.random(len(agents))
    if luck == "round":  # The difference of two Gumbel variables is logistic.
        form = rng.gumbel(size=(rounds, len(elos)))[in_round[:, None], agents]
        dice = 1 / (1 + np.exp(form[:, 0] - form[:, 1]))
    elif luck != "match":
        shared = dice[::2] if luck == "seat" else 1 - dice[::2]
        dice[1::2] = np.where(rng.random(len(shared)) < 0.8, shared, dice[1::2])
    margin = 2 * draws * expected * (1 - expected)
    places = np.column_stack([dice > expected + margin, dice < expected - margin]) + 1
    return results_of(agents, places, in_round)


def races(rng, elos, rounds, seats, *, winner_only=False):
    """Plackett-Luce results: the order of the strengths, each with Gumbel noise."""
    agents, in_round = schedule(len(elos), rounds, seats)
    merits = np.array(elos)[agents] * LOG_ODDS + rng.gumbel(size=agents.shape)
    places = 1 + (-merits).argsort().argsort()
    return results_of(agents, np.minimum(places, 2) if winner_only else places, in_round)


def with_book(rng, means, rounds, book, spread):
    """Each opening adds to agent 0's strength, in every round that plays it.

    :returns: each match's agents and round, and the first seat's lead in strength.
    """
    agents, in_round = schedule(len(means), rounds)
    favour = rng.normal(0, spread, book)[in_round % book, None] * (agents == 0)
    first, second = (np.array(means)[agents] + favour).T
    return agents, in_round, first - second


def elo_coverage(entrants, rounds, book, spread, trials):
    """How often the interval of the agent that openings favour holds its Elo over all openings."""
    rng, elos = np.random.default_rng(1), np.linspace(0, 150, entrants)

    def play(rounds, book):
        agents, in_round, lead = with_book(rng, elos, rounds, book, spread)
        wins = rng.random(len(lead)) < 1 / (1 + np.exp(-lead * LOG_ODDS))
        return results_of(agents, np.column_stack([2 - wins, 1 + wins]), in_round, book=book)

    many = 200_000 // entrants**2
    truth = rated(play(many, many)).rating(0).value
    found = [rated(play(rounds, book)).rating(0) for _ in range(trials)]
    return np.mean([each.low <= truth <= each.high for each in found])


def payoff_coverage(entrants, rounds, book, spread, trials):
    """The same for its mean payoff, which is truly 0. One match's luck has a deviation of 1."""
    rng, covered = np.random.default_rng(1), []
    for _ in range(trials):
        agents, in_round, lead = with_book(rng, [0] * entrants, rounds, book, spread)
        won = lead + rng.normal(size=len(lead))
        payoffs = np.column_stack([won, -won])
        results = results_of(agents, np.ones_like(agents), in_round, payoffs, book)
        low, high = mean_payoffs(results)[0].interval()
        covered.append(low <= 0 <= high)
    return np.mean(covered)


def coverage(play, elos, trials):
    """The share of the 95% intervals that hold the truth."""
    rng, truth = np.random.default_rng(1), np.array(elos) - np.mean(elos)
    covered = []
    for _ in range(trials):
        ratings = rated(play(rng, elos))
        estimates = map(ratings.rating, range(len(elos)))
        covered += [e.low <= true <= e.high for e, true in zip(estimates, truth, strict=True)]
    return np.mean(covered)
