import math
import random
import time
from functools import cache

import pytest

import arena
from arena.ratings import leads, pairs
from arena.tournament.formats.sequential_test import SequentialTest
from arena_db.records import MatchRecord, ResultRecord
from tests.submissions import NIM, played
from tests.terminal import OWN_TERMINAL, press_ctrl_c

QUICK = ["--isolation", "none", "--seed", "1", "--jobs", "1"]
CLEAR = ["sprt", "tictactoe", "greedy", "random", "--elo1", "60", *QUICK]


def pair(round_, points):
    """Two matches in which the new agent scores so many half points."""
    matches = []
    for number, half in enumerate((points // 2, points - points // 2), 2 * round_ - 1):
        seats = ("new", 1 + (half == 0)), ("old", 1 + (half == 2))
        results = [ResultRecord(0, agent, 0.0, None, place, None) for agent, place in seats]
        matches.append(MatchRecord(number, round_, "played", None, 0, number, "", results, (), ()))
    return matches


@pytest.fixture
def remembered_ratios(monkeypatch):
    """Simulated tests pass through the same tallies again and again."""

    def remembering(ratio):
        of_items = cache(lambda items, *terms, **model: ratio(dict(items), *terms, **model))
        return lambda tally, *terms, **model: of_items(frozenset(tally.items()), *terms, **model)

    for module in (leads, pairs):
        monkeypatch.setattr(
            module, "log_likelihood_ratio", remembering(module.log_likelihood_ratio)
        )


def chances_at(elo, model):
    """A distribution of a pair's points with that Elo, by tilting a symmetric one."""
    low, high = -2, 2
    for _ in range(50):
        tilt = (low + high) / 2
        weights = [weight * math.exp(tilt * n) for n, weight in enumerate((2, 3, 6, 3, 2))]
        mean, square = (
            sum(w * (n / 4) ** power for n, w in enumerate(weights)) / sum(weights)
            for power in (1, 2)
        )
        normalized = (mean - 0.5) / math.sqrt(2 * (square - mean**2)) * 800 / math.log(10)
        found = normalized if model == "normalized" else 400 * math.log10(mean / (1 - mean))
        low, high = (tilt, high) if found < elo else (low, tilt)
    return weights


@pytest.mark.parametrize("model", ["normalized", "logistic"])
@pytest.mark.parametrize(("elo", "wrong", "rate"), [(0, "H1", 0.1), (70, "H0", 0.2)])
@pytest.mark.usefixtures("remembered_ratios")
@pytest.mark.slow
def test_the_error_rates_are_alpha_and_beta(model, elo, wrong, rate):
    rng, weights, trials, errors = random.Random(1), chances_at(elo, model), 120, 0
    for _ in range(trials):
        sprt = arena.Sprt(0, 70, alpha=0.1, beta=0.2, model=model)
        test, round_ = SequentialTest(sprt, "new", "old", by_payoff=False), 0
        while not test.verdict:
            test.admit(pair(round_ := round_ + 1, rng.choices(range(5), weights)[0]))
        errors += test.verdict == wrong
    assert errors / trials == pytest.approx(rate, abs=2.5 * math.sqrt(rate * (1 - rate) / trials))


def test_only_the_pairs_up_to_the_verdict_are_admitted_in_whatever_order_they_come():
    rng = random.Random(2)
    matches = [match for round_ in range(1, 200) for match in pair(round_, rng.randint(1, 4))]
    in_order, shuffled = (
        SequentialTest(arena.Sprt(0, 50), "new", "old", by_payoff=False) for _ in range(2)
    )
    admitted = in_order.admit(matches)
    assert admitted == matches[: len(admitted)] != matches
    rng.shuffle(matches)
    assert [each for match in matches for each in shuffled.admit([match])] == admitted
    assert (in_order.report()["lower"], in_order.report()["upper"]) == pytest.approx(
        (-2.944439, 2.944439)
    )


@pytest.mark.workers
def test_a_test_stops_at_the_same_pair_for_any_jobs(terminal):
    done = terminal(*CLEAR)
    [row] = terminal.rows(*CLEAR, "--jobs", 3)
    assert "LLR" in done.stderr and "H1 accepted: greedy leads random" in done.stdout
    assert max(map(len, done.stdout.splitlines())) <= 80
    assert played(terminal, 1) == played(terminal, 2)
    stored = terminal.sql(
        "SELECT CAST(sum(payoff + 1) AS INT) FROM results JOIN matches ON id = match_id "
        "WHERE agent = 'greedy' AND tournament_id = 2 GROUP BY round"
    )
    assert row["pentanomial"] == [stored.count((points,)) for points in range(5)]
    assert row["llr"] >= row["upper"]
    assert terminal.sql("SELECT DISTINCT status FROM tournaments") == [("finished",)]


@pytest.mark.slow
def test_an_interrupted_test_resumes_to_the_same_verdict(terminal):
    agent = f"""
        import arena, itertools, os, time
        MOVES = itertools.count()
        class Mine(arena.Agent):
            def choose(self, turn):
                while next(MOVES) > 20 and os.path.exists({str(terminal.write("hold", ""))!r}):
                    time.sleep(0.01)
                return turn.rng.choice(turn.moves)
    """
    terminal.write("own/mine.py", agent)  # Beside it, the file `hold` would be its data.
    words = ["sprt", "tictactoe", "mine", "greedy", "--plugins", "own", "--elo1", 40, *QUICK]
    running = terminal.start(*words, **OWN_TERMINAL)
    database = arena.Database(terminal.folder / "arena.db")
    while running.poll() is None and not _pairs_in(database):
        time.sleep(0.05)
    press_ctrl_c(running)
    assert "arena resume 1" in running.communicate()[1]
    assert database.sprt()["verdict"] is None
    (terminal.folder / "hold").unlink()
    [resumed], [whole] = terminal.rows("resume", "-j", 1), terminal.rows(*words)
    assert resumed["verdict"] == "H0"
    assert resumed == whole | {"tournament": 1}
    assert "H0 accepted" in terminal("resume", 1).stdout


def _pairs_in(database):
    try:
        return database.sprt()["pairs"]
    except arena.ArenaError:
        return 0


def test_the_cap_ends_a_test_from_python(tmp_path):
    sprt, db = arena.Sprt(max_pairs=3), tmp_path / "test.db"
    plan = arena.Plan("tictactoe", ["random", "random"], sprt=sprt, isolation="none")
    row = arena.Database(db).sprt(arena.run(plan, db=db, jobs=1))
    assert (row["verdict"], row["pairs"], row["old"]) == ("inconclusive", 3, "random#2")


def test_one_pair_played_over_and_over_proves_nothing(terminal):
    agents = "alphabeta:depth=3", "alphabeta:depth=1"
    [row] = terminal.rows("sprt", "tictactoe", *agents, "--elo1", 100, *QUICK)
    assert (row["verdict"], sum(row["pentanomial"])) == ("inconclusive", 1)
    assert "vary them" in terminal("resume").stdout


def test_a_game_ranked_by_payoff_is_tested_on_its_payoffs(terminal):
    """The new agent wins one match in five, but so much that it is well ahead."""
    game = """
        import arena
        class Bet(arena.Game):
            chance, players, zero_sum, payoff_range = True, 1, False, (0, 50)
            def start(self): return ()
            def to_move(self, state): return arena.CHANCE if state else 0
            def moves(self, state): return range(5) if state else ["safe", "bold"]
            def play(self, state, move): return (*state, move)
            def is_over(self, state): return len(state) == 2
            def payoffs(self, state): return [1 if state[0] == "safe" else 50 * (state[1] == 0)]
        class Pick(arena.Agent):
            def __init__(self, move: str): self.move = move
            def choose(self, turn): return self.move
    """
    terminal.write("bet.py", game)
    words = ["bet", "pick:move=bold", "pick:move=safe", "--plugins", "bet.py", "--elo1", 50]
    [row] = terminal.rows("sprt", *words, *QUICK)
    assert (row["verdict"], row["elo"]) == ("H1", None)


def solo_pair(round_, lead):
    """A game for one, in which the new agent earns so much more than the old."""
    results = [ResultRecord(0, *each, None, 1, None) for each in (("new", lead), ("old", 0))]
    return [
        MatchRecord(number, round_, "played", None, 0, number, "", [result], (), ())
        for number, result in enumerate(results, 2 * round_ - 1)
    ]


@pytest.mark.parametrize(
    ("usual", "rare", "chance", "wrong"),
    [(1, -19, 1 / 20, "H1"), (-1, 19, 0.115, "H0")],  # These lead by 0 and by 50 normalized Elo.
)
@pytest.mark.usefixtures("remembered_ratios")
@pytest.mark.slow
def test_a_rare_large_payoff_does_not_raise_the_error_rates(usual, rare, chance, wrong):
    """A test that looks only at the leads seen is wrong in a half and a fifth of these."""
    rng, errors = random.Random(3), 0
    for _ in range(25):
        sprt = arena.Sprt(0, 50, max_pairs=110, max_lead=20)
        test, round_ = SequentialTest(sprt, "new", "old", by_payoff=True), 0
        while not test.verdict:
            test.admit(solo_pair(round_ := round_ + 1, rare if rng.random() < chance else usual))
        errors += test.verdict == wrong
    assert errors <= 2


@pytest.mark.parametrize(("game", "lead"), [("kuhn", 4), ("tictactoe", None)])
def test_the_widest_lead_comes_from_the_game_and_is_stored(terminal, game, lead):
    [row] = terminal.rows("sprt", game, "random", "random", "--max-pairs", 2, *QUICK)
    assert (row["max_lead"], row["reason"]) == (lead, "the test reached its cap")
    stored = arena.read_plan(terminal.write("again.toml", terminal("config").stdout))
    assert stored.sprt.max_lead == lead


@pytest.mark.parametrize(
    ("words", "pairs", "who"),
    [
        ("connect4 broken random", 5, "broken"),
        ("kuhn random broken --max-pairs 3", 3, "broken"),
        ("2048 broken broken", 5, "broken and broken#2"),
    ],
)
def test_an_agent_that_forfeits_every_match_stops_the_test(terminal, words, pairs, who):
    terminal.write("b.py", "import arena\nclass Broken(arena.Agent):\n def choose(s, t): 1 / 0")
    done = terminal("sprt", *words.split(), "--plugins", "b.py", *QUICK)
    assert f"Inconclusive: {who} forfeited every match" in done.stdout
    assert "--max-pairs" not in done.stdout and "ZeroDivisionError" in done.stdout
    [row] = terminal.rows("resume")
    assert (row["verdict"], row["pairs"]) == ("inconclusive", pairs)


def test_a_game_that_keeps_failing_ends_the_test(terminal):
    terminal.write("nim.py", f"{NIM}    def payoffs(self, state): return 1 / 0\n")
    words = ["sprt", "nim", "random", "random", "--plugins", "nim.py", *QUICK]
    assert "failed in 100 matches" in terminal.error(*words, status=1)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("tictactoe --elo0 10 --elo1 5", "must be above elo0"),
        ("tictactoe --elo1 nan", "elo1 can't be nan"),
        ("tictactoe --alpha 0", "alpha can't be 0"),
        ("tictactoe --max-pairs 0", "max-pairs can't be 0"),
        ("kuhn --model logistic", "use --model normalized"),
        ("tictactoe --max-lead 3", "drop --max-lead"),
        ("pig:players=3", "3 seats"),
    ],
)
def test_a_bad_test_is_refused_before_anything_is_written(terminal, words, message):
    game, *flags = words.split()
    assert message in terminal.error("sprt", game, "random", "random", *flags)
    assert list(terminal.folder.iterdir()) == []
