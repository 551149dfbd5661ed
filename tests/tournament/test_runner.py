from collections import Counter
from itertools import permutations

import numpy as np
import pytest
from sqlalchemy import text

import arena
from arena.tournament.formats.format import Format, Pairing, Schedule
from tests.submissions import played


@pytest.mark.workers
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


def test_the_default_seed_is_128_random_bits_and_is_kept_whole(terminal):
    words = ["run", "tictactoe", "random", "random", "--isolation", "none", "--rounds", "3"]
    terminal(*words)
    [(seed,)] = terminal.sql("SELECT seed FROM tournaments")
    terminal(*words, "--seed", seed)
    assert int(seed) > 2**90
    assert played(terminal, 1) == played(terminal, 2)


def test_a_run_warns_when_matches_repeat_move_for_move(terminal):
    words = ["run", "tictactoe", "alphabeta:depth=2", "alphabeta:depth=3", "--rounds", "5"]
    words += ["--isolation", "none"]
    assert "8 matches repeat an earlier one" in terminal(*words).stderr
    assert "repeat" not in terminal(*words, "--opening-plies", "2").stderr


@pytest.mark.parametrize(
    "call",
    [
        lambda: arena.run("tictactoe"),
        lambda: arena.run(arena.Plan("tictactoe", [arena.Agent, "random"])),
        lambda: arena.Plan("tictactoe", limits={"nodes": 3}),
        lambda: arena.Plan("tictactoe", ["greedy", "random"], sprt=True),
        lambda: arena.Plan("tictactoe", ["greedy"], tune=["depth=1..3"]),
        lambda: arena.analyse("tictactoe", "random", moves=[1, 2]),
        lambda: arena.analyse("tictactoe", "random", plugins="nim.py"),
        lambda: arena.check(arena.Agent),
    ],
)
def test_a_natural_mistake_from_python_is_a_usage_error(call):
    with pytest.raises(arena.UsageError):
        call()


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


def test_a_plan_takes_numpy_numbers(tmp_path):
    limits = arena.Limits(nodes=np.int64(7), margin=np.float32(0.5))
    agents = ["alphabeta", "random"]
    plan = arena.Plan("tictactoe", agents, rounds=np.int64(3), seed=np.uint8(1), limits=limits)
    arena.run(plan, db=tmp_path / "cup.db")
    query = "SELECT count(DISTINCT match_id) AS matches, max(nodes) AS nodes FROM moves"
    assert list(arena.Database(tmp_path / "cup.db").sql(query)) == [{"matches": 6, "nodes": 7}]


def test_a_books_name_among_the_openings_points_to_its_own_field():
    with pytest.raises(arena.UsageError, match="openings_file"):
        arena.Plan("chess", openings="book.epd")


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


class WinnerStaysOn(Format):
    """Each entrant in turn meets the winner of the last match, so only one match is ever known."""

    def __init__(self, entrants):
        self._labels = list(entrants)

    @property
    def size(self):
        return len(self._labels) - 1

    def schedule(self, results):
        winners = results.connection.scalars(
            text(
                "SELECT agent FROM results JOIN matches ON id = match_id "
                "WHERE tournament_id = :id AND outcome = 'win' ORDER BY number"
            ),
            {"id": results.tournament},
        )
        holders = [0, *map(self._labels.index, winners)][: self.size]
        pairings = [Pairing(n, n, (holder, n)) for n, holder in enumerate(holders, 1)]
        return Schedule(len(pairings), iter(pairings))


@pytest.mark.parametrize("jobs", [None, pytest.param(2, marks=pytest.mark.workers)])
def test_a_schedule_that_grows_with_the_results_is_played_to_its_end(terminal, monkeypatch, jobs):
    source = """
        import arena
        class Higher(arena.Game):
            def start(self): return ()
            def to_move(self, state): return len(state)
            def moves(self, state): return range(10)
            def play(self, state, move): return (*state, move)
            def is_over(self, state): return len(state) == 2
            def payoffs(self, state): return (1, -1) if state[0] > state[1] else (-1, 1)
        class Say(arena.Agent):
            def __init__(self, n: int): self.n = n
            def choose(self, turn): return self.n
    """
    agents = [f"say:n={n}" for n in (3, 1, 5, 4, 9)]
    monkeypatch.setattr("arena.tournament.resolved.format_of", lambda *_: WinnerStaysOn(agents))
    plan = arena.Plan(
        "higher", agents, plugins=[terminal.write("higher.py", source)], isolation="none"
    )
    arena.run(plan, db=terminal.folder / "arena.db", jobs=jobs)
    said = terminal.sql(
        "SELECT group_concat(move, ' ') FROM moves JOIN matches ON id = match_id GROUP BY number"
    )
    assert said == [("3 1",), ("3 5",), ("5 4",), ("5 9",)]
    assert terminal.sql("SELECT status FROM tournaments") == [("finished",)]
