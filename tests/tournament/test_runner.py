from collections import Counter
from itertools import permutations

import pytest

import arena
from tests.submissions import NIM, hand_in, played


def test_the_main_job_plays_stores_and_prints_120_matches(terminal):
    agents = ["random", "greedy", "minimax", "alphabeta"]
    done = terminal("run", "connect4", *agents, "--rounds", "10", "--seed", "1")
    assert "120/120" in done.stderr
    assert all(part in done.stdout for part in ("Crosstable", "Search", "nodes/s"))
    assert max(map(len, done.stdout.splitlines())) <= 80
    seatings = terminal.sql(
        "SELECT a.agent, b.agent FROM results a JOIN results b USING (match_id) "
        "WHERE a.seat = 0 AND b.seat = 1"
    )
    assert Counter(seatings) == dict.fromkeys(permutations(agents, 2), 10)
    assert terminal.sql("SELECT sum(plies) FROM matches") == terminal.sql(
        "SELECT count(*) FROM moves"
    )
    assert terminal.rows("standings")[-1]["agent"] == "random"
    openings = terminal.sql(
        "SELECT DISTINCT round, group_concat(move) FROM moves JOIN matches ON id = match_id "
        "WHERE ply <= opening_plies GROUP BY match_id"
    )
    assert len(openings) == len({moves for _, moves in openings}) == 10


def test_one_seed_gives_the_same_moves_and_nodes_for_any_jobs(terminal):
    hand_in(terminal, "globally", "return random.choice(turn.moves)")
    hand_in(terminal, "numerically", "import numpy; return numpy.random.choice(turn.moves)")
    hand_in(terminal, "by_hash", "return next(iter({str(move) for move in turn.moves}))")
    words = ["run", "tictactoe", "mcts", "--all", "--plugins", "class", "--nodes", "50"]
    for seed, jobs in ((5, 1), (5, 3), (6, 1)):
        terminal(*words, "--rounds", "2", "--seed", seed, "--jobs", jobs)
    assert played(terminal, 1) == played(terminal, 2) != played(terminal, 3)
    assert terminal.sql("SELECT DISTINCT ending FROM matches") == [("played",)]


def test_the_default_seed_is_128_random_bits_and_is_kept_whole(terminal):
    words = ["run", "tictactoe", "random", "random", "--isolation", "none", "--rounds", "3"]
    terminal(*words)
    [(seed,)] = terminal.sql("SELECT seed FROM tournaments")
    terminal(*words, "--seed", seed)
    assert int(seed) > 2**90
    assert played(terminal, 1) == played(terminal, 2)


def test_a_run_warns_when_matches_repeat_move_for_move(terminal):
    words = ["run", "tictactoe", "alphabeta:depth=2", "alphabeta:depth=3", "--rounds", "5"]
    assert "8 matches repeat an earlier one" in terminal(*words).stderr
    assert "repeat" not in terminal(*words, "--opening-plies", "2").stderr


def test_with_three_seats_each_result_goes_to_the_agent_that_sat_there(terminal):
    """Each agent says its own number, which the game pays to whichever seat said it."""
    game = """
        import arena
        class Claim(arena.Game):
            players, zero_sum, payoff_range = 3, False, (0, 9)
            def start(self): return ()
            def to_move(self, state): return len(state)
            def moves(self, state): return range(10)
            def play(self, state, move): return (*state, move)
            def is_over(self, state): return len(state) == 3
            def payoffs(self, state): return state
        class Say(arena.Agent):
            def __init__(self, n: int): self.n = n
            def choose(self, turn): return self.n
    """
    terminal.write("claim.py", game)
    terminal("run", "claim", *(f"say:n={n}" for n in range(4)), "--plugins", "claim.py")
    stored = terminal.sql("SELECT agent, seat, payoff FROM results")
    assert Counter(stored) == {(f"say:n={n}", seat, n): 3 for n in range(4) for seat in range(3)}
    wins = terminal.sql("SELECT agent, count(*) FROM results WHERE outcome = 'win' GROUP BY 1")
    assert wins == [("say:n=2", 3), ("say:n=3", 9)]


@pytest.mark.parametrize(("game", "draws"), [("kuhn", 2), ("2048", 2)])
def test_all_matches_of_a_round_get_the_same_luck(terminal, game, draws):
    terminal("run", game, "random", "random", "--rounds", "6", "--isolation", "none", "--seed", "1")
    deals = terminal.sql(
        "SELECT DISTINCT round, group_concat(move) FROM moves JOIN matches ON id = match_id "
        f"WHERE seat IS NULL AND ply <= {draws} GROUP BY match_id"
    )
    assert len(deals) == 6
    assert len({deal for _, deal in deals}) > 1


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("def payoffs(self, state): return 1 / 0", "ZeroDivisionError"),
        ("def payoffs(self, state): return 5, -5", "set payoff_range"),
        ("def moves(self, state): return []", "add a pass"),
        ("def to_move(self, state): return 2", "return a seat from 0 to 1"),
        ("def is_over(self, state):\n        while True: pass", "took over 0.3 s"),
        ("def is_over(self, state): __import__('os')._exit(0)", "the worker exited"),
    ],
)
def test_a_game_that_fails_is_nobodys_loss(terminal, fault, message):
    terminal.write("nim.py", f"{NIM}    {fault}\n")
    words = ["--plugins", "nim.py", "--watchdog", "0.3", "--isolation", "none"]
    assert message in terminal.error("run", "nim", "random", "random", *words, status=1)
    assert terminal.sql("SELECT ending FROM matches") == [("error",)] * 2
    assert terminal.sql("SELECT DISTINCT payoff, outcome, forfeit FROM results") == [(None,) * 3]
    assert all(row["matches"] == 0 for row in terminal.rows("standings"))


def test_a_search_that_crashes_on_the_games_fault_does_not_forfeit(terminal):
    terminal.write("nim.py", f"{NIM}    def payoffs(self, state): return 1\n")
    error = terminal.error("run", "nim", "minimax", "minimax", "--plugins", "nim.py", status=1)
    assert "give one number for each of 2 seats" in error
    assert terminal.sql("SELECT DISTINCT ending FROM matches") == [("error",)]


def test_what_a_game_prints_stays_out_of_json(terminal):
    terminal.write("nim.py", f"{NIM}    def __init__(self): print('debugging')\n")
    assert terminal.rows("perft", "nim", "--depth", "1", "--plugins", "nim.py")[0]["nodes"] == 3


@pytest.mark.parametrize(
    "call",
    [
        lambda: arena.run("tictactoe"),
        lambda: arena.run(arena.Plan("tictactoe", [arena.Agent, "random"])),
        lambda: arena.Plan("tictactoe", limits={"nodes": 3}),
        lambda: arena.analyse("tictactoe", "random", moves=[1, 2]),
        lambda: arena.analyse("tictactoe", "random", plugins="nim.py"),
        lambda: arena.check(arena.Agent),
    ],
)
def test_a_natural_mistake_from_python_is_a_usage_error(call):
    with pytest.raises(arena.UsageError):
        call()


def test_an_endless_match_is_drawn_at_the_cap(terminal):
    terminal.write("nim.py", f"{NIM}    def play(self, state, move): return 7, 1 - state[1]\n")
    terminal("run", "nim", "random", "random", "--plugins", "nim.py", "--max-plies", "30")
    assert terminal.sql("SELECT DISTINCT ending, plies FROM matches") == [("capped", 30)]
    assert terminal.sql("SELECT DISTINCT payoff, outcome FROM results") == [(0, "draw")]


def test_each_match_gets_a_new_agent_and_tells_it_the_result(terminal):
    extra = """
        def __init__(self): self.seats = []
        def start(self, game, seat): self.seats.append(seat)
        def finish(self, payoffs): print(*self.seats, *payoffs)
    """
    hand_in(terminal, "first", extra=extra)
    terminal("run", "tictactoe", "first", "first", "--plugins", "class", "--jobs", "1")
    assert terminal.sql("SELECT output FROM logs") == [("0 1.0 -1.0\n",), ("1 1.0 -1.0\n",)] * 2


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("connect5 random random", "did you mean 'connect4'?"),
        ("tictactoe random alphabet", "did you mean 'alphabeta'?"),
        ("tictactoe random alphabeta:dept=3", "did you mean 'depth'?"),
        ("tictactoe random alphabeta:depth=x", "write a whole number"),
        ("tictactoe random alphabeta:depth=-1", "depth"),
        ("connect4:rows=100 random random", "rows"),
        ("tictactoe random", "has 2 seats and 1 entered"),
        ("backgammon random alphabeta", "does not play chance games; these can: random"),
        ("tictactoe random random --rounds 0", "rounds can't be 0"),
        ("tictactoe random random --rounds 2000000", "4,000,000 matches"),
        ("pig:players=6" + " random" * 40, "--sample"),
        ("tictactoe random random --move-time nan", "move-time can't be nan"),
        ("tictactoe random random --clock fast", "10+0.1"),
        ("tictactoe random random --memory lots", "megabytes"),
        ("tictactoe random random --jobs 0", "jobs can't be 0"),
        ("tictactoe random random --opening-plies 9", "lower --opening-plies"),
        ("tictactoe random random --gauntlet greedy", "not among the entrants"),
        ("tictactoe random random --name 12", "would read as an id"),
        ("tictactoe random random --plugins nowhere", "does not exist"),
        ("tictactoe random random --all", "--plugins"),
        ("tictactoe random random --round 2", "--rounds"),
    ],
)
def test_a_bad_plan_is_refused_before_anything_is_written(terminal, words, message):
    assert message in terminal.error("run", *words.split())
    assert list(terminal.folder.iterdir()) == []


def test_running_and_querying_from_python(tmp_path):
    weak = arena.Entrant("alphabeta", name="hurried", limits=arena.Limits(nodes=5))
    plan = arena.Plan("tictactoe", ["alphabeta", weak], limits=arena.Limits(nodes=500), name="cup")
    tournament = arena.run(plan, db=tmp_path / "cup.db")
    database = arena.Database(tmp_path / "cup.db")
    most = "SELECT agent, max(nodes) AS n FROM moves JOIN results USING (match_id, seat) GROUP BY 1"
    assert list(database.sql(most)) == [
        {"agent": "alphabeta", "n": 500},
        {"agent": "hurried", "n": 5},
    ]
    assert arena.resume("cup", db=database.path) == tournament == database.tournaments()[0]["id"]
    with pytest.raises(arena.UsageError, match="already named 'cup'"):
        arena.run(plan, db=database.path)
