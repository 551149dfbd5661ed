import json
from collections import Counter, defaultdict
from itertools import combinations, permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

import arena
from arena.tournament.formats.gauntlet import Gauntlet
from arena.tournament.formats.round_robin import RoundRobin
from arena.tournament.formats.sample import Sample
from arena.tournament.formats.table_orders import rounds_to_balance, table_orders
from tests.submissions import played

QUICK = ["--isolation", "none", "--seed", 1]


def seatings_of(format_):
    return [pairing.seating for pairing in format_.schedule(None).pairings]


@given(st.integers(1, 4), st.integers(0, 16))
def test_every_group_meets_with_each_member_in_each_seat(seats, spare):
    schedule = RoundRobin(seats + spare, seats, rounds=1)
    seatings = seatings_of(schedule)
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
    seatings = seatings_of(schedule)
    firsts = [sum(each[0] == who for each in seatings) for who in range(entrants)]
    assert len(seatings) == schedule.size == sample * seats
    assert max(firsts) - min(firsts) <= 1
    assert all(len(set(each)) == seats for each in seatings)


def test_a_gauntlet_has_its_agent_in_every_match():
    seatings = seatings_of(Gauntlet(4, 2, rounds=1, references=[2]))
    assert sorted(seatings) == [(0, 2), (1, 2), (2, 0), (2, 1), (2, 3), (3, 2)]


@given(st.integers(1, 4), st.lists(st.integers(0, 5), min_size=1, unique=True))
def test_a_gauntlet_is_the_groups_that_hold_any_of_its_references(seats, references):
    gauntlet = Gauntlet(6, seats, 1, references)
    wanted = [group for group in combinations(range(6), seats) if {*group} & {*references}]
    assert sorted(tuple(sorted(each)) for each in seatings_of(gauntlet)) == sorted(wanted * seats)
    assert gauntlet.size == len(wanted) * seats
    for seating in seatings_of(Sample(6, seats, 2, 3, 1, references)):
        assert tuple(sorted(seating)) in wanted


def test_the_references_of_a_sample_take_turns():
    times = Counter(each[0] for each in seatings_of(Sample(8, 2, 2, 3, 1, references=[0, 5])))
    assert times[0] == times[5] == 3


@pytest.mark.parametrize("seats", range(1, 8))
def test_every_order_of_a_table_comes_once_and_the_groups_own_first(seats):
    orders = list(table_orders(seats))
    assert orders[0] == tuple(range(seats))
    assert sorted(orders) == [(0, *rest) for rest in permutations(range(1, seats))]


@pytest.mark.parametrize(("seats", "rounds"), [(3, 2), (4, 6), (5, 4), (5, 8), (6, 10), (9, 8)])
def test_everyone_follows_everyone_equally_often(seats, rounds):
    assert rounds % rounds_to_balance(seats) == 0
    for format_ in RoundRobin(seats, seats, rounds), Gauntlet(seats, seats, rounds, [1]):
        follows = Counter(seating[:2] for seating in seatings_of(format_))
        assert set(follows) == set(permutations(range(seats), 2))
        assert len(set(follows.values())) == 1


@pytest.mark.parametrize("references", [[], [2]])
def test_a_sampled_group_takes_its_orders_in_turn(references):
    times = Counter(seatings_of(Sample(5, 3, 30, 2, 7, references)))
    assert all(abs(times[seating] - times[seating[::-1]]) <= 1 for seating in times)


@pytest.mark.parametrize(("rounds", "is_warned"), [(1, True), (2, False)])
def test_too_few_rounds_to_even_out_the_order_draw_a_warning(terminal, rounds, is_warned):
    done = terminal("run", "kuhn:players=3", *["random"] * 3, "--rounds", rounds, *QUICK)
    assert ("evens out with --rounds 2" in done.stderr) == is_warned


def test_a_plan_of_the_first_release_keeps_its_one_order(terminal):
    terminal("run", "kuhn:players=3", *["random"] * 3, "--rounds", 2, "--fixed-order", *QUICK)
    whole = played(terminal, 1)
    firsts = "SELECT group_concat(agent) FROM results GROUP BY match_id"
    assert len(set(terminal.sql(firsts))) == 3
    terminal.sql(
        "UPDATE tournaments SET plan = json_remove(plan, '$.fixed_order'), status = 'unfinished'"
    )
    for table, column in ("moves", "match_id"), ("results", "match_id"), ("matches", "id"):
        terminal.sql(f"DELETE FROM {table} WHERE {column} > 4")
    terminal("resume")
    assert "all agree" in terminal("verify").stdout
    terminal.write("again.toml", terminal("config").stdout)
    terminal("run", "--config", "again.toml")
    assert played(terminal, 1) == played(terminal, 2) == whole
    terminal("run", "kuhn:players=3", *["random"] * 3, "--rounds", 2, *QUICK)
    assert len(set(terminal.sql(firsts))) == 6


def test_several_references_come_from_flags_a_file_or_python(terminal):
    agents, references = ["greedy", "minimax:depth=1", "random", "random"], ["greedy", "random#2"]
    flags = [word for name in references for word in ("--gauntlet", name)]
    terminal("run", "tictactoe", *agents, *flags, *QUICK)
    assert len(terminal.sql("SELECT * FROM matches")) == 2 * (6 - 1)
    file = terminal.write("cup.toml", terminal("config").stdout)
    assert arena.read_plan(file).gauntlet == references
    terminal("run", "--config", file)
    assert played(terminal, 1) == played(terminal, 2)
    terminal.write("one.toml", f'game = "pig"\nagents = {json.dumps(agents)}\ngauntlet = "greedy"')
    assert arena.read_plan(terminal.folder / "one.toml").gauntlet == "greedy"
