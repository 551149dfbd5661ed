import sqlite3
from itertools import product

import pytest

import arena
from arena.ratings import pairs
from tests.programs.bots import PYTHON

# The seat that names the number nearer to 70 wins. Its first move, the opening, decides nothing.
GUESSING = """
    import os
    import arena

    class Guess(arena.Game):
        opening_plies = 1
        def __init__(self, players: int = 2): self.players = players
        def start(self): return ()
        def to_move(self, state): return max(len(state) - 1, 0)
        def moves(self, state): return list(range(101))
        def play(self, state, move): return (*state, move)
        def is_over(self, state): return len(state) > self.players
        def payoffs(self, state):
            misses = [abs(guess - 70) for guess in state[1:]]
            if self.players == 1:
                return [-misses[0] / 100]
            lead = (misses[0] < misses[1]) - (misses[0] > misses[1])
            return lead, -lead

    class Guesser(arena.Agent):
        def __init__(self, aim: float = 10, idle: int = 0, parts: list[float] = [0, 0], word="a"):
            self.aim, self.parts = aim, parts
        def prepare(self, game):
            self.total = round(self.aim + self.parts[1])
        def choose(self, turn):
            turn.stats.extra.update(pid=os.getpid(), kind=type(self.aim).__name__)
            return min(self.total, 100)
"""
TUNE = ["tune", "guess", "guesser", "--plugins", "guess.py", "--seed", 3]
QUICK = [*TUNE, "--isolation", "none", "--pairs", 10, "--step-pairs", 4, "--test-pairs", 4]
AIM = ["--param", "aim=0..100"]
MOVES = "SELECT number, ply, move FROM moves JOIN matches ON id = match_id ORDER BY 1, 2"


@pytest.fixture
def terminal(terminal):
    terminal.write("guess.py", GUESSING)
    return terminal


def aim_of(row):
    return row["options"]["aim"]


def test_it_finds_the_best_value_in_warm_processes_and_gives_text_that_run_takes(terminal):
    (row,) = terminal.rows(*TUNE, *AIM, "--pairs", 48)
    assert 55 < aim_of(row) < 85 and row["agent"] == f"guesser:aim={aim_of(row)}"
    assert 200 < row["elo_low"] < row["elo"] < row["elo_high"] and row["verdict"] == "better"
    assert terminal.sql("SELECT count(*), size FROM tournaments") == [(1, 192)]
    assert terminal.sql("SELECT count(DISTINCT extra) FROM moves") == [(4,)]
    kinds = "SELECT DISTINCT json_extract(extra, '$.kind') FROM moves WHERE extra NOT NULL"
    assert terminal.sql(kinds) == [("float",)]  # An int would be compiled for apart.
    openings = terminal.sql("SELECT count(DISTINCT move) FROM moves WHERE ply = 1")
    assert openings == [(96,)]
    again = "run", "guess", row["agent"], "guesser", "--plugins", "guess.py", "--isolation", "none"
    assert terminal.rows(*again)[0]["agent"] == row["agent"]
    assert len(terminal.rows("standings", "--game", "guess")) == 2


def test_a_tuning_that_gains_nothing_says_so(terminal):
    done = terminal(*QUICK, "--param", "idle=0..9")
    assert "gained nothing" in done.stdout and "+0.0 (" in done.stdout


def test_luck_is_no_gain_if_the_values_end_where_they_began(terminal):
    lucky = """
        import arena
        class Lucky(arena.Agent):
            def __init__(self, idle: int = 4): pass
            def choose(self, turn): return turn.rng.choice(turn.moves)
    """
    words = [*QUICK, "--plugins", terminal.write("lucky.py", lucky), "--rate", 1e-5]
    words[2] = "lucky"
    assert "it ended at the starting values" in terminal(*words, "--param", "idle=0..9").stdout
    (row,) = terminal.rows("resume")
    assert [row[key] for key in ("verdict", "elo", "elo_low", "elo_high")] == ["unchanged", 0, 0, 0]
    terminal("report", "--output", "page.html", "--replays", 0)
    assert "ended at the starting" in (terminal.folder / "page.html").read_text(encoding="utf-8")


def test_the_agent_to_keep_is_the_start_if_the_tuned_one_loses(terminal):
    words = [*QUICK, "--param", "aim=0..20", "--test-pairs", 8]
    words[2] = "guesser:aim=70"
    (row,) = terminal.rows(*words)
    assert (row["verdict"], row["agent"]) == ("worse", "guesser:aim=70")
    assert row["tuned"] == f"guesser:aim={aim_of(row)}" and aim_of(row) <= 20


@pytest.mark.parametrize("level", [0.1, 0.5])
@pytest.mark.parametrize("count", [1, 3, 4, 8, 16, 40])
def test_the_interval_holds_0_as_often_as_it_says_between_equals(count, level):
    """Each pair is lost, level or won, and the trinomial distribution gives the exact coverage."""
    from scipy.stats import multinomial

    odds, covered = multinomial(count, [(1 - level) / 2, level, (1 - level) / 2]), 0
    for lost, won in product(range(count + 1), repeat=2):
        if (drawn := count - lost - won) >= 0:
            tally = {0.0: lost, 0.5: drawn, 1.0: won}
            _, low, high = pairs.logistic_elo(tally, pairs.small_sample_z(tally))
            covered += (low <= 0 <= high) * odds.pmf([lost, drawn, won])
    assert covered > 0.94 and (count < 16 or covered < 0.97)


def test_it_resumes_verifies_and_repeats_from_its_file(terminal):
    (whole,) = terminal.rows(*QUICK, *AIM)
    moves = terminal.sql(MOVES)
    for lost in ("number > 24 OR number = 21", "number > 15 OR number = 11"):
        with sqlite3.connect(terminal.folder / "arena.db") as db:
            for table in ("moves", "results"):
                ids = f"SELECT id FROM matches WHERE {lost}"
                db.execute(f"DELETE FROM {table} WHERE match_id IN ({ids})")
            db.execute(f"DELETE FROM matches WHERE {lost}")
            db.execute("UPDATE tournaments SET status = 'unfinished'")
        db.close()
        assert arena.tuning_result(db=terminal.folder / "arena.db")["test_pairs"] <= 1
        assert terminal.rows("resume") == [whole] and terminal.sql(MOVES) == moves
    assert "played 28 again: all agree" in terminal("verify").stdout
    terminal.write("again.toml", terminal("config").stdout)
    assert terminal.rows("run", "--config", "again.toml", "--db", "again.db") == [whole]


def test_one_number_of_a_list_is_tuned_and_the_other_options_are_kept(terminal):
    words = [*TUNE, "--param", "parts[1]=0..90", "--pairs", 48, "--test-pairs", 1]
    words[2] = "guesser:word=b,parts=7,0"
    (row,) = terminal.rows(*words)
    assert row["agent"] == f"guesser:word=b,parts=7.0,{row['options']['parts[1]']}"
    assert 45 < row["options"]["parts[1]"] < 75


def test_a_game_for_one_is_tuned_by_payoff(terminal):
    (row,) = terminal.rows(
        "tune", "guess:players=1", *TUNE[2:], *AIM, "--pairs", 120, "--test-pairs", 9
    )
    assert 55 < aim_of(row) < 85 and row["model"] == "normalized" and row["elo_low"] > 0


def test_a_class_is_tuned_from_python(terminal):
    class Last(arena.Agent):
        def __init__(self, aim: int = 0):
            self.aim = aim

        def choose(self, turn):
            return self.aim

    tune, db = arena.Tune(["aim=0..100"], pairs=48, test_pairs=1), terminal.folder / "arena.db"
    plugins = [terminal.folder / "guess.py"]
    arena.run(arena.Plan("guess", [Last], tune=tune, seed=1, plugins=plugins), db=db)
    assert aim_of(arena.tuning_result(db=db)) in range(55, 85)


@pytest.mark.parametrize(
    ("agent", "ranges", "complaint"),
    [
        ("guesser", ["aim=5"], "write NAME=LOW..HIGH"),
        ("guesser", ["aim=0...5"], "write NAME=LOW..HIGH"),
        ("guesser", ["aim=5..5"], "empty"),
        ("guesser", ["aimm=0..5"], "did you mean aim"),
        ("guesser", ["word=0..5"], "no number"),
        ("guesser", ["idle=0..0.5"], "whole number"),
        ("guesser", ["parts=0..5"], "a list of 2"),
        ("guesser", ["aim[0]=0..5"], "no list"),
        ("guesser", ["aim=0..5", "AIM=1..2"], "two ranges"),
        ("random", ["aim=0..5"], "no option"),
        ("mcts", ["exploration=-1..5"], "exploration runs from 0"),
    ],
)
def test_a_bad_range_is_refused_before_anything_is_stored(terminal, agent, ranges, complaint):
    words = ["tune", "guess", agent, "--plugins", "guess.py", *(f"--param={r}" for r in ranges)]
    assert complaint in terminal.error(*words).replace("'", "")
    assert not (terminal.folder / "arena.db").exists()


def test_the_report_plots_each_options_path(terminal):
    (row,) = terminal.rows(*QUICK, *AIM, "--param", "idle=0..9")
    terminal("report", "--output", "page.html", "--replays", 0)
    page = (terminal.folder / "page.html").read_text(encoding="utf-8")
    assert f"<figcaption>aim: from 10 to {aim_of(row):g}<" in page and row["agent"] in page
    assert page.count('class="path leader-0"') == 2


def test_a_program_gets_each_steps_values(terminal):
    bot = """
        import sys
        for words in map(str.split, sys.stdin):
            if words[:2] == ["option", "aim"]: aim = words[2]
            if words[0] == "start": print("ready", flush=True)
            if words[0] == "go": print("move", aim, sep="\\t", flush=True)
    """
    terminal.write("bot.py", bot)
    agent = f"program:command={PYTHON} bot.py,aim=20"
    words = "tune", "guess", agent, *TUNE[3:], "--pairs", 3, "--test-pairs", 1, *AIM
    (row,) = terminal.rows(*words)
    assert aim_of(row) > 20 and row["agent"] == agent.replace("=20", f"={aim_of(row)}")
    tested = "SELECT move FROM moves JOIN results USING (match_id, seat) WHERE agent = 'tuned'"
    assert (str(aim_of(row)),) in terminal.sql(tested)
