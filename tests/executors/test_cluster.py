"""Tournaments on a real scheduler and workers, which get their drop-ins only from the host."""

import os
import signal
import socket
import sqlite3
import sys
from contextlib import closing, suppress
from importlib.util import find_spec

import psutil
import pytest

import arena
from arena.executors.cluster import scheduler
from tests.cells import run_cell
from tests.executors.dask_cluster import Cluster
from tests.levels import not_on_windows
from tests.programs.bots import submit
from tests.submissions import NIM, hand_in, outputs
from tests.waiting import wait_until

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not find_spec("distributed"), reason="Dask is not installed"),
]

PLAY = """
    SELECT number, ending, ply, moves.seat, move, nodes, value, agent, payoff, forfeit
    FROM matches JOIN moves ON moves.match_id = id
    JOIN results ON results.match_id = id AND results.seat = coalesce(moves.seat, 0)
    ORDER BY number, ply
"""
# It waits at a gate once the schedule is under way, so that a test can act in mid-run.
GATED = """
    import os, pathlib, time, arena

    class Gated(arena.Agent):
        matches = 0

        def __init__(self, gate: str = ""):
            self.gate = pathlib.Path(gate)

        def start(self, game, seat):
            Gated.matches += 1
            while Gated.matches > 3 and not (self.gate / "open").exists():
                (self.gate / f"{os.getpid()}.waiting").touch()
                time.sleep(0.05)

        def choose(self, turn):
            return turn.rng.choice(turn.moves)
"""


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with closing(Cluster(tmp_path_factory.mktemp("cluster"))) as cluster:
        cluster.add_workers("ada")
        yield cluster


@pytest.fixture
def gated(terminal):
    """Starts 40 matches on a cluster, and returns once so many agents wait at the gate."""
    terminal.write("gated.py", GATED)
    words = ["run", "tictactoe", f"gated:gate={terminal.folder}", "random", "--plugins", "gated.py"]
    words += ["--rounds", 20, "--seed", 5, "--startup-time", 300]
    hosts = []

    def start(cluster, waiting):
        hosts.append(terminal.start(*words, "--cluster", cluster.address))
        wait_until(lambda: len(waiters(terminal)) >= waiting and stored(terminal))
        return hosts[-1]

    start.words = words
    yield start
    for host in hosts:
        host.kill()
        host.communicate()


def waiters(terminal):
    return [int(file.stem) for file in terminal.folder.glob("*.waiting")]


def stored(terminal):
    with suppress(sqlite3.OperationalError):
        return terminal.sql("SELECT count(*) FROM matches")[0][0]


def is_running(pid):
    with suppress(psutil.NoSuchProcess):
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE


def test_python_objects_play_on_a_cluster_as_they_do_here(terminal, cluster, monkeypatch):
    monkeypatch.chdir(terminal.folder)
    terminal.write("choice.txt", "-1")
    cells = run_cell(NIM + "def reader(turn): return turn.moves[int(open('choice.txt').read())]")
    plan = arena.Plan(cells["Nim"], [cells["reader"], "random"], seed=1)
    arena.run(plan, cluster=cluster.address)
    arena.run(plan, db="local.db")
    assert terminal.sql(PLAY) == terminal.sql(PLAY, "local.db") != []
    assert terminal.sql("SELECT DISTINCT ending FROM matches") == [("played",)]


def test_swiss_rounds_are_played_as_here_and_by_the_same_processes(terminal, cluster):
    hand_in(terminal, "ann", "print(__import__('os').getpid()); return turn.moves[0]")
    words = "run", "tictactoe", "ann", *["random"] * 3, "--plugins", "class", "--seed", 1
    words += "--pairing", "swiss", "--rounds", 3, "--isolation", "none"
    terminal(*words, "--cluster", cluster.address)
    terminal(*words, "--db", "local.db")
    assert terminal.sql(PLAY) == terminal.sql(PLAY, "local.db") != []
    processes = {pid for output in outputs(terminal, "ann") for pid in output.split()}
    assert len(processes) == 1


def test_a_program_is_built_on_each_worker_and_plays_there(terminal, cluster, monkeypatch):
    monkeypatch.setenv("ARENA_CACHE", str(terminal.folder / "the host's own"))
    submit(
        terminal, "ann", manifest="build = 'echo 1 > built'", start="open('built'); say('ready')"
    )
    words = "run", "rps:rounds=2", "ann", "random", "--plugins", "class", "--seed", 1
    terminal(*words, "--cluster", cluster.address)
    assert terminal.sql("SELECT DISTINCT ending FROM matches") == [("played",)]


def assert_same_as_a_local_run(terminal, words):
    terminal(*words, "--db", "local.db", "--jobs", 1)
    assert terminal.sql(PLAY) == terminal.sql(PLAY, "local.db") != []


@pytest.mark.parametrize("isolation", ["process", "sandbox"])
def test_drop_ins_travel_with_helpers_and_data_and_play_as_they_do_here(
    terminal, cluster, isolation
):
    for name, index in (("ann", 0), ("bob", -1)):
        terminal.write(f"class/{name}/data/index.txt", str(index))
        terminal.write(f"class/{name}/helper.py", "INDEX = int(open('data/index.txt').read())")
        terminal.write(
            f"class/{name}/agent.py",
            f"""
            import arena, helper, psutil

            class {name.title()}(arena.Agent):
                def start(self, game, seat):
                    print(__file__, psutil.Process().cmdline()[-1])

                def choose(self, turn):
                    by_hash = sorted(turn.moves, key=lambda move: hash(str(move)))
                    return turn.rng.choice([by_hash[helper.INDEX], *turn.moves])
            """,
        )
    words = ["run", "tictactoe", "--all", "--plugins", "class", "--rounds", 4, "--seed", 7]
    terminal(*words, "--isolation", isolation, "--cluster", cluster.address)
    assert_same_as_a_local_run(terminal, words)
    assert terminal.sql("SELECT DISTINCT ending FROM matches") == [("played",)]
    outputs = [output for (output,) in terminal.sql("SELECT output FROM logs")]
    assert len(outputs) == 16
    template = {"process": "executors.worker", "sandbox": "process.forking"}[isolation]
    assert all(o.startswith(str(cluster.folder)) and template in o for o in outputs)
    wait_until(lambda: not list((cluster.folder / "ada").rglob("helper.py")))


def test_a_looping_agent_forfeits_in_a_drop_in_game(terminal, cluster):
    terminal.write(
        "own.py",
        """
        import arena

        class Race(arena.Game):
            def start(self): return 0
            def to_move(self, state): return state % 2
            def moves(self, state): return [1]
            def play(self, state, move): return state + move
            def is_over(self, state): return state == 4
            def payoffs(self, state): return 0, 0

        class Loop(arena.Agent):
            def choose(self, turn):
                while True: pass
        """,
    )
    limits = ["--move-time", 0.05, "--plugins", "own.py"]
    terminal("run", "race", "loop", "random", *limits, "--cluster", cluster.address)
    assert terminal.sql("SELECT agent, outcome, forfeit, count(*) FROM results GROUP BY 1, 2") == [
        ("loop", "loss", "timeout", 2),
        ("random", "win", None, 2),
    ]


def test_workers_may_join_late_or_be_killed_and_nothing_is_lost_or_doubled(
    terminal, cluster, gated
):
    host = gated(cluster, waiting=1)
    cluster.add_workers("late")
    wait_until(lambda: len(waiters(terminal)) == 2)
    family = [process.pid for process in cluster.descendants("late")]
    cluster.kill("late")
    wait_until(lambda: not any(map(is_running, family)))
    terminal.write("open", "")
    _, errors = host.communicate(timeout=90)
    assert host.returncode == 0 and "worker late (tcp://127.0.0.1" in errors
    assert terminal.sql("SELECT number FROM matches ORDER BY 1") == [(n,) for n in range(1, 41)]
    assert_same_as_a_local_run(terminal, gated.words)


@not_on_windows("such signals")
@pytest.mark.parametrize(("name", "status"), [("SIGINT", 130), ("SIGKILL", -9)])
def test_a_stopped_host_stops_its_tasks(terminal, cluster, gated, name, status):
    host = gated(cluster, waiting=1)
    host.send_signal(signal.Signals[name])
    assert host.wait(30) == status
    wait_until(lambda: not any(map(is_running, waiters(terminal))), 30)
    wait_until(lambda: not list((cluster.folder / "ada").rglob("gated.py")), 30)


def test_a_killed_scheduler_leaves_a_tournament_that_resumes_there_or_here(
    terminal, cluster, gated
):
    with closing(Cluster(terminal.folder / "doomed")) as doomed:
        doomed.add_workers("eve")
        host = gated(doomed, waiting=1)
        doomed.kill("scheduler")
        _, errors = host.communicate(timeout=90)
        wait_until(lambda: not any(map(is_running, waiters(terminal))))
    last = errors.splitlines()[-1]
    assert host.returncode == 1 and "Traceback" not in errors
    assert f"the scheduler at {doomed.address} has gone" in last and "arena resume 1" in last
    assert 0 < stored(terminal) < 40
    terminal.write("open", "")
    terminal.sql(f"VACUUM INTO '{terminal.folder}/copy.db'")
    terminal("resume")
    terminal("resume", "--db", "copy.db", "--cluster", cluster.address)
    assert terminal.sql(PLAY) == terminal.sql(PLAY, "copy.db") and stored(terminal) == 40


def test_a_worker_with_another_version_is_refused_by_name(terminal, cluster, gated):
    metadata = "Metadata-Version: 2.1\nName: game-agent-arena\nVersion: 0.9\n"
    terminal.write("site/game_agent_arena-0.9.dist-info/METADATA", metadata)
    host = gated(cluster, waiting=1)
    cluster.add_workers("old", env={"PYTHONPATH": str(terminal.folder / "site")})
    try:
        warning = next(line for line in host.stderr if "refused" in line)
        terminal.write("open", "")
        assert host.wait(90) == 0 and stored(terminal) == 40
        words = ["tictactoe", "random", "random", "--db", "new.db", "--cluster", cluster.address]
        error = terminal.error("run", *words, status=1)
    finally:
        cluster.kill("old")
    for message in (warning, error):
        assert "worker old (tcp://" in message and "it has the arena at 0.9" in message
    assert not (terminal.folder / "new.db").exists()


def test_an_absent_scheduler_is_reported_before_anything_is_stored(terminal, monkeypatch):
    monkeypatch.setattr(scheduler, "TIME_TO_CONNECT", 0.3)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
        words = ["run", "tictactoe", "random", "random", "--cluster", address]
        assert f"can't reach a Dask scheduler at {address}" in terminal.error(*words, status=1)
    assert os.listdir(terminal.folder) == []  # noqa: PTH208


def test_a_missing_certificate_is_named(terminal):
    import dask

    files = {"distributed.comm.tls.ca-file": "ca.pem", "distributed.comm.tls.client.cert": "c.pem"}
    with socket.socket() as deaf, dask.config.set(files):
        deaf.bind(("127.0.0.1", 0))
        address = f"tls://127.0.0.1:{deaf.getsockname()[1]}"
        words = ["run", "tictactoe", "random", "random", "--cluster", address]
        assert "ca.pem, which does not exist" in terminal.error(*words, status=1)


OLDER_SCHEDULER = """
    def dask_setup(scheduler):
        scheduler.handlers["identity"] = lambda: {}  # It took no arguments then.
        scheduler.handlers["versions"] = lambda: {"packages": {"distributed": "2024.1.0"}}
"""


def test_a_scheduler_of_another_version_is_called_that(terminal):
    preload = terminal.write("older.py", OLDER_SCHEDULER)
    with closing(Cluster(terminal.folder / "older", "--preload", preload)) as older:
        words = ["run", "tictactoe", "random", "random", "--cluster", older.address]
        error = terminal.error(*words, status=1)
    assert "has Dask 2024.1.0, and the host has" in error and "address" not in error


@pytest.mark.parametrize("address", ["", "tcp://", "127.0.0.1", "tcp://127.0.0.1:99999", "a b:1"])
def test_a_malformed_address_is_bad_usage(terminal, address):
    error = terminal.error("run", "tictactoe", "random", "random", "--cluster", address)
    assert "write it as tcp://HOST:8786" in error


def test_without_the_extra_the_flag_gives_the_install_command(terminal, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    error = terminal.error("run", "tictactoe", "random", "random", "--cluster", "127.0.0.1:1")
    assert 'pip install -e ".[cluster]"' in error


def test_swiss_rounds_and_adjudication_play_as_they_do_here(terminal, cluster):
    words = ["run", "tictactoe", "greedy", "minimax:depth=2", "minimax:depth=3", "--seed", 5]
    words += ["--pairing", "swiss", "--rounds", 2, "--adjudicate-draw", 0.5, "--draw-moves", 2]
    terminal(*words, "--isolation", "none", "--cluster", cluster.address)
    assert ("adjudicated",) in terminal.sql("SELECT ending FROM matches")
    assert_same_as_a_local_run(terminal, [*words, "--isolation", "none"])


def test_a_tuning_takes_the_same_path_as_on_this_machine(terminal, cluster):
    code = """
        import arena

        class Nth(arena.Agent):
            def __init__(self, place: int = 0): self.place = place
            def choose(self, turn): return turn.moves[self.place % len(turn.moves)]
    """
    words = ["tune", "tictactoe", "nth", "--plugins", terminal.write("nth.py", code), "--seed", 1]
    words += ["--param", "place=0..8", "--pairs", 4, "--step-pairs", 2, "--test-pairs", 1]
    remote = terminal.rows(*words, "--cluster", cluster.address, "--db", "remote.db")
    assert remote == terminal.rows(*words)
    assert terminal.sql(PLAY, "remote.db") == terminal.sql(PLAY) != []
