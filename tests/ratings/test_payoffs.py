import numpy as np
import pytest

from arena.ratings.payoffs import mean_payoffs
from tests.ratings.simulation import results_of, schedule


def solo(scores):
    """A game for one, from a row of scores for each round."""
    agents, rounds = schedule(len(scores[0]), len(scores), seats=1)
    return results_of(agents, np.ones_like(agents), rounds, np.reshape(scores, (-1, 1)))


def test_the_interval_is_students_and_the_comparison_a_paired_test():
    from scipy import stats

    rng = np.random.default_rng(1)
    scores = rng.normal(0, 100, (12, 1)) + rng.normal([5, 0], 10, (12, 2))
    one, other = mean_payoffs(solo(scores)).values()
    assert one.interval() == pytest.approx(stats.ttest_1samp(scores[:, 0], 0).confidence_interval())
    paired = stats.ttest_rel(*scores.T, alternative="less")
    assert one.superiority(other) == pytest.approx(paired.pvalue)


@pytest.mark.parametrize(("entrants", "rounds", "trials"), [(3, 20, 300), (30, 1, 40)])
def test_intervals_cover_the_truth_when_the_seatings_share_a_deal(entrants, rounds, trials):
    rng, (agents, in_round) = np.random.default_rng(2), schedule(entrants, rounds)
    skill, covered = np.linspace(-0.1, 0.1, entrants), []
    for _ in range(trials):
        cards = rng.normal(0, 3, rounds)[in_round] + rng.normal(0, 1, len(agents))
        won = skill[agents[:, 0]] - skill[agents[:, 1]] + cards
        results = results_of(agents, np.ones_like(agents), in_round, np.column_stack([won, -won]))
        for agent, mean in mean_payoffs(results).items():
            low, high = mean.interval()
            covered.append(low <= skill[agent] * entrants / (entrants - 1) <= high)
    assert 0.93 <= np.mean(covered) <= 0.97


def test_a_single_match_borrows_the_fields_spread_or_else_has_no_interval():
    low, high = mean_payoffs(solo([[10, 30]]))[0].interval()
    assert low < 0 < 30 < high
    assert mean_payoffs(solo([[10]]))[0].interval() == (None, None)
