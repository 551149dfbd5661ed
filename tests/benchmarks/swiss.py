"""How well Swiss rounds and an even sample rank a field, and how often their intervals hold.

    python -m tests.benchmarks.swiss [TRIALS]

It exits with 1 if, among 200 agents in 4,000 matches, Swiss rounds have a rank correlation under
0.95 or under the sample's, or if their intervals cover under 92% in any setting.
"""

import sys

import numpy as np
from scipy.stats import spearmanr

from arena.tournament.formats.sample import Sample
from arena.tournament.formats.swiss import Swiss
from tests.ratings.simulation import rated
from tests.tournament.simulation import as_results, duel_by_elo, play_out

CORRELATION, COVERAGE = 0.95, 0.92
SETTINGS = (200, 20, 300), (200, 8, 300), (200, 8, 100), (30, 10, 300), (30, 5, 300)
"""Agents, rounds, and the deviation of their strengths in Elo."""


def trial(seed, entrants, rounds, deviation):
    """For each format: the rank correlation, and the coverage of ratings and of gaps."""
    rng = np.random.default_rng(seed)
    elos = rng.normal(0, deviation, entrants)
    elos -= elos.mean()
    sampled = list(Sample(entrants, 2, rounds, entrants // 2, seed).schedule(None).pairings)
    for pairings_after in Swiss(entrants, rounds, seed).pairings, lambda _: sampled:
        ratings = rated(as_results(*play_out(pairings_after, duel_by_elo(rng, elos))))
        own = [(ratings.rating(each), elos[each]) for each in range(entrants)]
        gaps = [(ratings.rating(n, n - 1), elos[n] - elos[n - 1]) for n in range(1, entrants)]
        covered = (np.mean([e.low <= true <= e.high for e, true in each]) for each in (own, gaps))
        yield (
            spearmanr(ratings.elo[:-1], elos).statistic,
            *covered,
            np.polyfit(elos, ratings.elo[:-1], 1)[0],
        )


def main(trials):
    print(f"{'':32}{'Swiss':^30}{'sample':^30}")
    print("agents  rounds  matches  spread " + "  correlation  ratings   gaps" * 2)
    is_met = True
    for entrants, rounds, deviation in SETTINGS:
        seeds = range(trials * 200 // entrants)
        swiss, sample = np.mean([list(trial(n, entrants, rounds, deviation)) for n in seeds], 0)
        figures = "".join("{:13.3f}{:9.1%}{:7.1%} {:.2f}".format(*each) for each in (swiss, sample))
        print(f"{entrants:6}{rounds:8}{entrants * rounds:9,}{deviation:8} {figures}", flush=True)
        is_met &= min(swiss[1:3]) >= COVERAGE
        if entrants * rounds == 4_000:
            is_met &= swiss[0] >= max(CORRELATION, sample[0])
    return not is_met


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if sys.argv[1:] else 10))
