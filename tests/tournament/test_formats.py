from collections import Counter
from itertools import combinations, islice
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from arena.match.spec import derive_seed
from arena.match.steps import reach
from arena.tournament.formats.gauntlet import Gauntlet
from arena.tournament.formats.round_robin import RoundRobin
from arena.tournament.formats.sample import Sample
from arena.tournament.random_openings import random_openings
from arena_games.tictactoe import TicTacToe


@given(st.integers(1, 4), st.integers(0, 16))
def test_every_group_meets_with_each_member_in_each_seat(seats, spare):
    schedule = RoundRobin(seats + spare, seats, rounds=1)
    seatings = list(schedule.seatings(1))
    placed = [(frozenset(each), *pair) for each in seatings for pair in enumerate(each)]
    groups = combinations(range(seats + spare), seats)
    expected = [(frozenset(g), seat, who) for g in groups for seat in range(seats) for who in g]
    assert Counter(placed) == Counter(expected)
    assert len(seatings) == schedule.size


@given(st.integers(2, 6), st.integers(8, 40), st.integers(1, 25), st.integers())
def test_a_sample_gives_everyone_as_many_groups_to_within_one(seats, entrants, sample, seed):
    schedule = Sample(entrants, seats, rounds=1, count=sample, seed=seed)
    seatings = list(schedule.seatings(1))
    firsts = [sum(each[0] == who for each in seatings) for who in range(entrants)]
    assert len(seatings) == schedule.size == sample * seats
    assert max(firsts) - min(firsts) <= 1
    assert all(len(set(each)) == seats for each in seatings)


def test_a_gauntlet_has_its_agent_in_every_match():
    seatings = Gauntlet(4, 2, rounds=1, reference=2).seatings(1)
    assert sorted(seatings) == [(0, 2), (1, 2), (2, 0), (2, 1), (2, 3), (3, 2)]


# Distinct tic-tac-toe positions after so many plies: 9, 9 * 8, and C(9, 2) * 7.
@pytest.mark.parametrize(("plies", "positions"), [(1, 9), (2, 72), (3, 252)])
@pytest.mark.parametrize("seed", range(2))
def test_no_opening_comes_again_while_a_fresh_one_remains(plies, positions, seed):
    game = TicTacToe()
    openings = islice(random_openings(game, plies, Random(seed)), 2 * positions)
    states = [reach(game, opening)[0] for opening in openings]
    assert len(set(states[:positions])) == len(set(states[positions:])) == positions


def test_an_opening_never_ends_the_game():
    game = TicTacToe()
    for opening in islice(random_openings(game, 8, Random(0)), 300):
        assert not game.is_over(reach(game, opening)[0])


def test_no_seats_generator_is_the_decks():
    uses = [("chance", 1), ("own", 1, 0), ("own", 1, 1), ("shared", 1, 0), ("own", 2, 0)]
    firsts = [Random(derive_seed(seed, *use)).random() for seed in range(50) for use in uses]
    assert len(set(firsts)) == len(firsts)
