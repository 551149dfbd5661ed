"""How often the 95% intervals hold the truth, when openings favour one agent and a book is cycled.

    python -m tests.benchmarks.calibration [TRIALS]

It exits with 1 if a setting covers under 92% and the standings have no caveat on its openings.
"""

import sys

from arena.ratings.results import ENOUGH
from tests.ratings.simulation import elo_coverage, payoff_coverage

TARGET = 0.92
ENTRANTS = 2, 6
BOOKS_AND_ROUNDS = (1, 20), (2, 20), (3, 3), (3, 20), (5, 5), (5, 100), (10, 10), (10, 25), (30, 30)
MEASURES = [(elo_coverage, spread) for spread in (0, 100, 300)]
MEASURES += [(payoff_coverage, spread) for spread in (0, 0.5, 2)]


def main(trials):
    print("                          Elo, favour of     payoff, favour of")
    print("agents  openings  rounds" + "".join(f"{spread:7}" for _, spread in MEASURES))
    is_met = True
    for entrants in ENTRANTS:
        for book, rounds in BOOKS_AND_ROUNDS:
            shares = [cover(entrants, rounds, book, spread, trials) for cover, spread in MEASURES]
            has_caveat = book < ENOUGH
            is_met &= has_caveat or min(shares) >= TARGET
            figures = "".join(f"{share:7.1%}" for share in shares)
            print(f"{entrants:6}{book:10}{rounds:8}{figures}{'  caveat' if has_caveat else ''}")
    return not is_met


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if sys.argv[1:] else 1_000))
