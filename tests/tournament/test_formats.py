from collections import defaultdict
from itertools import combinations

from hypothesis import given
from hypothesis import strategies as st

from arena.tournament.formats.gauntlet import Gauntlet
from arena.tournament.formats.round_robin import RoundRobin
from arena.tournament.formats.sample import Sample


@given(st.integers(1, 4), st.integers(0, 16))
def test_every_group_meets_with_each_member_in_each_seat(seats, spare):
    schedule = RoundRobin(seats + spare, seats, rounds=1)
    seatings = list(schedule.seatings(1))
    tables = defaultdict(list)
    for seating in seatings:
        tables[tuple(sorted(seating))].append(seating)
    assert sorted(tables) == list(combinations(range(seats + spare), seats))
    for group, matches in tables.items():
        assert all(tuple(sorted(seat)) == group for seat in zip(*matches, strict=True))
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
