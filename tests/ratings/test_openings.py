"""Intervals when a book's few openings are played again and again."""

import pytest

from tests.ratings.simulation import elo_coverage, payoff_coverage

QUICK = ["--isolation", "none", "--seed", 1]
# Each agent wins, in either seat, the openings that leave it the choice.
FAVOURS = """
    import arena
    class Favour(arena.Game):
        def __init__(self, by_payoff: bool): self.ranked_by_payoff = by_payoff
        def start(self): return ()
        def to_move(self, state): return len(state) % 2
        def moves(self, state): return "abcde" if not state else range(1000)
        def play(self, state, move): return (*state, move)
        def is_over(self, state): return len(state) == 3
        def payoffs(self, state):
            return (1, -1) if (state[2] > state[1]) == (state[0] in "abc") else (-1, 1)
    class High(arena.Agent):
        def choose(self, turn): return turn.rng.randrange(500, 1000)
    class Low(arena.Agent):
        def choose(self, turn): return turn.rng.randrange(500)
"""


@pytest.mark.parametrize(("cover", "spread"), [(elo_coverage, 200), (payoff_coverage, 1)])
@pytest.mark.parametrize("entrants", [2, 5])
@pytest.mark.slow
def test_the_intervals_cover_the_truth_when_three_openings_are_cycled(cover, spread, entrants):
    assert cover(entrants, rounds=20, book=3, spread=spread, trials=200) >= 0.92


@pytest.mark.parametrize(("by_payoff", "low"), [(False, "elo_low"), (True, "payoff_low")])
def test_more_rounds_of_a_book_do_not_make_three_openings_of_five_a_sure_lead(
    terminal, by_payoff, low
):
    terminal.write("favour.py", FAVOURS)
    terminal.write("book.txt", "\n".join("abcde"))
    words = ["--plugins", "favour.py", "--openings", "book.txt", "--rounds", 200, *QUICK]
    best, _ = terminal.rows("run", f"favour:by_payoff={by_payoff}", "high", "low", *words)
    assert (best["agent"], best["wins"], best["losses"]) == ("high", 240, 160)
    assert best[low] < 0 and best["los"] < 0.9


@pytest.mark.parametrize(
    ("words", "caveat"),
    [
        ("tictactoe", None),
        ("tictactoe --opening-plies 2", "only one was played"),
        ("tictactoe --opening-plies 2 --rounds 5", None),
        ("tictactoe --openings book.txt --rounds 9", "only 2 were played"),
        ("pig:goal=10 --rounds 3", "only 3 were played"),
        ("kuhn --rounds 9", "large payoffs too rare"),
    ],
)
def test_the_output_says_what_the_intervals_leave_out(terminal, words, caveat):
    terminal.write("book.txt", "1\n5")
    game, *flags = words.split()
    printed = " ".join(terminal("run", game, "random", "random", *flags, *QUICK).stdout.split())
    said = terminal.rows("standings")[0]["caveat"]
    if caveat:
        terminal("report", "--output", "page.html")
        assert caveat in said and said in printed
        assert said in (terminal.folder / "page.html").read_text(encoding="utf-8")
    else:
        assert said is None and "leave out" not in printed
