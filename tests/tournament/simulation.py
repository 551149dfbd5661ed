"""Formats played out by made-up agents of known strength, with no game and no database."""

import numpy as np

from arena.tournament.formats.duels import Duel
from tests.ratings.simulation import LOG_ODDS, results_of


def duel_by_elo(rng, elos):
    """A function from a seating to a duel, whose expected score follows the Elo curve."""

    def play(seating):
        first, second = seating
        won = float(rng.random() < 1 / (1 + np.exp((elos[second] - elos[first]) * LOG_ODDS)))
        return Duel(seating, (won, 1 - won))

    return play


def play_out(pairings_after, play):
    """Ask for the pairings and play the new ones, as the runner does, until there are none."""
    duels = {}
    while len(pairings := pairings_after(duels)) > len(duels):
        duels |= {each.number: play(each.seating) for each in pairings[len(duels) :]}
    return pairings, duels


def as_results(pairings, duels):
    places = [[1 + (point < 0.5) for point in duels[each.number].points] for each in pairings]
    rounds = [each.round for each in pairings]
    return results_of([each.seating for each in pairings], places, rounds)
