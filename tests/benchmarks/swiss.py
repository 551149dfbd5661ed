"""How well Swiss rounds and an even sample rank a field, and how often their intervals hold.

    python -m tests.benchmarks.swiss [TRIALS]

It exits with 1 if, among 200 agents in 4,000 matches, Swiss rounds have a rank correlation under
0.95 or under the sample's, or if their intervals cover under 92% in a field with no gap.
"""

import sys

import numpy as np
from scipy.stats import spearmanr

from arena.tournament.formats.sample import Sample
from arena.tournament.formats.swiss import Swiss
from tests.ratings.simulation import rated
from tests.tournament.simulation import as_results, duel_by_elo, play_out

CORRELATION, COVERAGE = 0.95, 0.92
GAP = 900
SETTINGS = (200, 20, 300, 0), (100, 8, 100, 0), (100, 8, 600, 0), (30, 10, 300, 0), (60, 10, 150, 9)
"""Agents, rounds, the deviation of their strengths in Elo, and how many are `GAP` weaker."""


def trial(seed, entrants, rounds, deviation, laggards):
    """For each format: the rank correlation, and the coverage of ratings and of gaps."""
    rng = np.random.default_rng(seed)
    elos = rng.normal(0, deviation, entrants)
    elos[:laggards] -= GAP
    elos -= elos.mean()
    sampled = list(Sample(entrants, 2, rounds, entrants // 2, seed).schedule(None).pairings)
    swiss = Swiss(entrants, rounds, seed).pairings
    for pairings_after in swiss, lambda _: sampled:
        results = as_results(*play_out(pairings_after, duel_by_elo(rng, elos)))
        ratings = rated(results, is_adaptive=pairings_after is swiss)
        own = [(ratings.rating(each), elos[each]) for each in range(entrants)]
        gaps = [(ratings.rating(n, n - 1), elos[n] - elos[n - 1]) for n in range(1, entrants)]
        covered = (np.mean([e.low <= true <= e.high for e, true in each]) for each in (own, gaps))
        yield spearmanr(ratings.elo[:-1], elos).statistic, *covered


def main(trials):
    print(f"{'':38}{'Swiss':^30}{'sample':^30}")
    print("agents  rounds  matches  spread  weak " + "  correlation  ratings   gaps" * 2)
    is_met = True
    for setting in SETTINGS:
        entrants, rounds, deviation, laggards = setting
        seeds = range(trials * 200 // entrants)
        swiss, sample = np.mean([list(trial(n, *setting)) for n in seeds], 0)
        figures = "".join("{:13.3f}{:9.1%}{:7.1%}".format(*each) for each in (swiss, sample))
        print(
            f"{entrants:6}{rounds:8}{entrants * rounds:9,}{deviation:8}{laggards:6} {figures}",
            flush=True,
        )
        is_met &= laggards > 0 or min(swiss[1:]) >= COVERAGE
        if entrants * rounds == 4_000:
            is_met &= swiss[0] >= max(CORRELATION, sample[0])
    return not is_met


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if sys.argv[1:] else 10))
