from collections import Counter
from itertools import combinations

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import arena
from arena.tournament.formats.duels import Duel
from arena.tournament.formats.swiss import Swiss
from tests.ratings.simulation import rated
from tests.tournament.simulation import as_results, duel_by_elo, play_out

QUICK = ["--isolation", "none", "--seed", 1]


def rounds_of(entrants, rounds, seed):
    """Each round's seatings, and the duels."""
    rng = np.random.default_rng(seed)
    play = duel_by_elo(rng, rng.normal(0, 300, entrants))
    pairings, duels = play_out(Swiss(entrants, rounds, seed).pairings, play)
    assert [each.number for each in pairings] == list(range(1, len(pairings) + 1))
    return [[p.seating for p in pairings if p.round == n + 1] for n in range(rounds)], duels


@settings(max_examples=20)
@given(st.integers(2, 9), st.integers(1, 12), st.integers(0, 99))
@example(6, 5, 0)
@example(12, 11, 1)
def test_nobody_meets_again_or_has_a_second_bye_while_another_waits(entrants, rounds, seed):
    met = Counter(dict.fromkeys(combinations(range(entrants), 2), 0))
    byes = Counter(dict.fromkeys(range(entrants), 0))
    for seatings in rounds_of(entrants, rounds, seed)[0]:
        firsts = [first for first, _ in seatings]
        assert len(firsts) == len(set(firsts)) == entrants - entrants % 2
        assert set(seatings) == {seating[::-1] for seating in seatings}
        met.update(seating for seating in seatings if seating[0] < seating[1])
        byes.update(set(range(entrants)) - set(firsts))
        assert max(met.values()) - min(met.values()) <= 1
        assert max(byes.values()) - min(byes.values()) <= 1


def matchings(entrants):
    if not entrants:
        yield []
    for other in entrants[1:]:
        rest = [each for each in entrants[1:] if each != other]
        yield from ([(entrants[0], other), *pairs] for pairs in matchings(rest))


@pytest.mark.parametrize("seed", range(3))
def test_a_round_has_the_nearest_scores_that_brute_force_finds(seed):
    (first, second), duels = rounds_of(10, 2, seed)
    points = Counter()
    for duel in list(duels.values())[:10]:
        points.update(dict(zip(duel.seating, duel.points, strict=True)))

    def gaps(pairs):
        return sum((points[one] - points[other]) ** 2 for one, other in pairs)

    allowed = (pairs for pairs in matchings(list(range(10))) if not set(pairs) & set(first))
    assert gaps(second) / 2 == min(map(gaps, allowed))


def test_the_bye_goes_to_the_weakest_that_has_had_none():
    def play(seating):
        return Duel(seating, (1.0, 0.0) if seating[0] < seating[1] else (0.0, 1.0))

    pairings, duels = play_out(Swiss(11, 2, 5).pairings, play)
    (bye,) = set(range(11)) - {each.seating[0] for each in pairings if each.round == 2}
    assert bye in {max(duels[number].seating) for number in range(1, 11)}


def test_a_half_stored_round_is_paired_as_it_was():
    swiss, rng = Swiss(12, 3, 1), np.random.default_rng(1)
    pairings, duels = play_out(swiss.pairings, duel_by_elo(rng, [0] * 12))
    some = {number: duels[number] for number in [*range(1, 13), 14, 19, 24]}
    assert swiss.pairings(some) == pairings[:24]


def test_intervals_hold_under_swiss_pairing_where_maximum_likelihood_would_fail():
    covered = {True: [], False: []}
    for seed in range(3):
        rng = np.random.default_rng(seed)
        elos = rng.normal(0, 100, 40)
        results = as_results(*play_out(Swiss(40, 6, seed).pairings, duel_by_elo(rng, elos)))
        for is_adaptive, found in covered.items():
            estimates = map(rated(results, is_adaptive=is_adaptive).rating, range(40))
            truths = zip(estimates, elos - elos.mean(), strict=True)
            found += [each.low <= true <= each.high for each, true in truths]
    assert np.mean(covered[False]) < 0.9 <= np.mean(covered[True])


def test_stored_swiss_results_are_rated_by_the_posterior(terminal):
    agents = ["greedy", "minimax:depth=2", "random", "random", "random"]
    terminal("run", "tictactoe", *agents, "--pairing", "Swiss", "--rounds", 3, *QUICK)
    assert terminal.sql("SELECT round, count(*) FROM matches GROUP BY 1") == [
        (1, 4),
        (2, 4),
        (3, 4),
    ]
    swiss = terminal.rows("standings")
    terminal.sql("UPDATE tournaments SET plan = json_remove(plan, '$.pairing')")
    assert "a wide gap" in swiss[0]["caveat"]
    assert abs(sum(row["elo"] for row in swiss)) < 1e-3
    assert swiss[0]["elo"] != terminal.rows("standings")[0]["elo"]


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        ("kuhn:players=3 random random random --pairing swiss", "is for two seats"),
        ("2048 random random --pairing knockout", "is for two seats"),
        ("pig random random --pairing swiss --sample 1", "swiss and --sample"),
        ("pig random greedy --pairing knockout --gauntlet greedy", "knockout and --gauntlet"),
        ("pig random random --seeded-by 1", "add --pairing knockout"),
        ("pig random random --pairing swiss --rounds 1500000", "lower --rounds"),
    ],
)
def test_a_pairing_that_cannot_apply_is_refused(terminal, words, complaint):
    assert complaint in terminal.error("run", *words.split())


def test_a_misspelt_pairing_is_refused_in_python():
    with pytest.raises(arena.UsageError, match="did you mean 'swiss'"):
        arena.Plan("pig", pairing="swis")
