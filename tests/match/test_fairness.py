"""Limits on processor time, and delays that no agent may be charged for."""

import os
import signal
import subprocess
import sys
import textwrap
import time

import pytest

from tests.levels import IS_WINDOWS, LEVELS, SANDBOX, needs_fork, needs_linux, not_on_windows
from tests.submissions import forfeits, hand_in, outputs
from tests.waiting import wait_until

BURN = """
    import threading
    BURNING = "while time.process_time() <"
    def burn(seconds):
        until = time.thread_time() + seconds
        while time.thread_time() < until: pass
"""
ONE_MOVE = ["--max-plies", "1", "--plugins", "class"]


def play(terminal, name, *limits):
    terminal("run", "tictactoe", name, "random", *ONE_MOVE, *limits)
    found = "SELECT cpu_seconds FROM moves JOIN results USING (match_id, seat) WHERE agent = '{}'"
    return [seconds for (seconds,) in terminal.sql(found.format(name))]


WAYS_TO_WORK = {
    "itself": "burn({0})",
    "a thread": "(t := threading.Thread(target=burn, args=[{0}])).start(); t.join()",
    "a program": "subprocess.run([sys.executable, '-c', f'import time\\n{{BURNING}} {0}: pass'])",
    "a child": "os.waitpid(os.fork() or (burn({0}), os._exit(0)), 0)",
    "an orphan": """
        done, tell = os.pipe()
        if not os.fork():
            os.setsid()
            if not os.fork(): burn({0}); os.write(tell, b"."); time.sleep(60)
            os._exit(0)
        os.read(done, 1)
    """,
}


WAYS = [
    pytest.param(way, marks=[needs_fork] if "fork" in code else [])
    for way, code in WAYS_TO_WORK.items()
]


def worker(terminal, way, seconds):
    work = textwrap.dedent(WAYS_TO_WORK[way].format(seconds))
    hand_in(terminal, "works", f"{work}\nreturn turn.moves[0]", before=BURN)


@pytest.mark.parametrize("way", WAYS)
def test_processor_time_is_stored_under_any_limit_whoever_spends_it(terminal, way):
    worker(terminal, way, 0.06)
    [seconds] = play(terminal, "works")
    assert seconds >= 0.04  # The system counts an ended child's time in hundredths, rounded down.


@pytest.mark.parametrize("way", WAYS)
def test_the_referee_ends_a_move_that_takes_too_much_processor_time(terminal, way):
    worker(terminal, way, 600)
    play(terminal, "works", "--cpu-time", "0.02", "--margin", "0.02")
    [message] = forfeits(terminal)
    assert "(--cpu-time)" in message


@pytest.mark.parametrize("level", ["none", SANDBOX])
def test_the_limit_holds_at_every_level(terminal, level):
    worker(terminal, "itself", 0.1)
    play(terminal, "works", "--cpu-time", "0.02", "--margin", "0.02", "--isolation", level)
    assert ["(--cpu-time)" in message for message in forfeits(terminal)] == [True]


def test_sleep_costs_no_processor_time_but_the_watchdog_ends_it(terminal):
    hand_in(terminal, "naps", "time.sleep(0.2); turn.tick(); return turn.moves[0]")
    hand_in(terminal, "sleeps", "time.sleep(600)")
    [seconds] = play(terminal, "naps", "--cpu-time", "0.05", "--margin", "0.05")
    assert seconds < 0.1 and forfeits(terminal) == []
    play(terminal, "sleeps", "--cpu-time", "0.05", "--watchdog", "0.2")
    assert forfeits(terminal) == ["gave no move in 0.2 s (--watchdog)"]


@pytest.mark.parametrize("agent", ["alphabeta", "alphabeta:compiled=false", "pvs", "mcts"])
def test_the_bundled_searches_stop_by_processor_time(terminal, agent):
    terminal(
        "run",
        "connect4",
        agent,
        "random",
        "--cpu-time",
        "0.04",
        "--max-plies",
        "1",
        "--opening-plies",
        "0",
    )
    used = (
        f"SELECT cpu_seconds FROM moves JOIN results USING (match_id, seat) WHERE agent = '{agent}'"
    )
    assert max(seconds or 0 for (seconds,) in terminal.sql(used)) > 0.03
    assert forfeits(terminal) == []


@pytest.mark.parametrize("limit", ["--move-time", "--cpu-time"])
def test_no_agent_thinks_on_its_opponents_time(terminal, limit):
    ponders = """
        def start(self, game, seat):
            threading.Thread(target=burn, args=[600], daemon=True).start()
            self.left_at = time.process_time()
    """
    body = "print(time.process_time() - self.left_at < 0.15); return turn.moves[0]"
    hand_in(terminal, "ponders", body, before=BURN, extra=ponders)
    hand_in(terminal, "slow", "time.sleep(0.5); return turn.moves[0]")
    terminal("run", "tictactoe", "--all", "--plugins", "class", "--max-plies", "2", limit, "2")
    assert outputs(terminal, "ponders") == {"True"}


@pytest.mark.parametrize("level", ["none", "process"])
@pytest.mark.slow
@not_on_windows("Ctrl-Z")
def test_a_run_that_is_stopped_and_continued_costs_no_agent_its_time(terminal, level):
    """The agent answers as soon as the run goes on, which is long after its time."""
    thinking, go_on = terminal.folder / "thinking", terminal.folder / "go_on"
    body = f"""
        open({str(thinking)!r}, "w").close()
        while not os.path.exists({str(go_on)!r}): time.sleep(0.005)
        return turn.moves[0]
    """
    hand_in(terminal, "calm", body)
    words = ["run", "tictactoe", "calm", "random", *ONE_MOVE, "--clock", "0.7", "--jobs", "1"]
    run = terminal.start(*words, "--isolation", level, start_new_session=True)
    wait_until(thinking.exists)
    os.killpg(run.pid, signal.SIGSTOP)
    wait_until(lambda: time.time() > thinking.stat().st_mtime + 1.2)
    go_on.touch()
    os.killpg(run.pid, signal.SIGCONT)
    run.communicate()
    assert terminal.sql("SELECT max(seconds) > 1 FROM moves") == [(1,)]
    assert forfeits(terminal) == []


@pytest.mark.parametrize("level", LEVELS)
def test_compiling_at_start_up_is_off_the_clock(terminal, level):
    prepare = "def prepare(self, game):\n    with off_the_clock(): time.sleep(0.6)"
    before = "from arena.process.compiling import off_the_clock"
    hand_in(terminal, "compiles", before=before, extra=prepare)
    assert len(play(terminal, "compiles", "--isolation", level, "--startup-time", "0.5")) == 1


def test_a_function_that_is_first_compiled_during_a_move_costs_no_time(terminal, monkeypatch):
    monkeypatch.setenv("ARENA_CACHE", str(terminal.folder / "cache"))
    before = "from arena.kernel import compiled\ndef twice(n: int) -> int: return 2 * n"
    hand_in(terminal, "compiles", "return turn.moves[compiled(twice)(2)]", before=before)
    play(terminal, "compiles", "--move-time", "0.15", "--memory", "64")
    assert terminal.sql("SELECT move FROM moves WHERE match_id = 1") == [("5",)]
    assert any("off the clock" in line for line in outputs(terminal, "compiles"))


@needs_linux
def test_memory_that_processes_share_counts_once_and_their_own_adds_up(terminal):
    body = """
        for _ in range(4):
            if not os.fork(): own = b"y" * {}; time.sleep(60)
        time.sleep({})
        return turn.moves[0]
    """
    table = "TABLE = b'x' * 40_000_000"
    hand_in(terminal, "shares", body.format(1, 0.1), before=table)
    hand_in(terminal, "adds_up", body.format(40_000_000, 60), before=table)
    play(terminal, "shares", "--memory", "100")
    play(terminal, "adds_up", "--memory", "100")
    assert forfeits(terminal) == ["used over 100 MB (--memory)"]


@pytest.mark.workers
@pytest.mark.parametrize("level", LEVELS)
def test_multiprocessing_works_with_each_start_method(terminal, level):
    body = """
        for method in {"fork", "spawn"} & {*multiprocessing.get_all_start_methods()}:
            with multiprocessing.get_context(method).Pool(1) as pool:
                print(method, *pool.map(square, [3]))
        return turn.moves[0]
    """
    hand_in(terminal, "pools", body, before="import multiprocessing\ndef square(n): return n * n")
    play(terminal, "pools", "--isolation", level, "--jobs", "1")
    assert outputs(terminal, "pools") == ({"spawn 9"} if IS_WINDOWS else {"fork 9", "spawn 9"})


@pytest.mark.workers
@not_on_windows("way to interrupt a wait for a child")
def test_without_isolation_nobody_pays_for_the_child_of_an_agent_that_was_stopped(terminal):
    worker(terminal, "a child", 600)
    hand_in(terminal, "sleeps", "time.sleep(0.3); return turn.moves[0]")
    limits = ["--cpu-time", "0.05", "--margin", "0.02", "--isolation", "none", "--jobs", "1"]
    terminal("run", "tictactoe", "works", "sleeps", "--plugins", "class", *limits)
    losers = terminal.sql("SELECT agent FROM results WHERE forfeit = 'timeout'")
    assert losers == [("works",), ("works",)]


def test_in_the_callers_process_no_agent_pays_for_the_callers_own_children(terminal):
    hand_in(terminal, "naps", "time.sleep(0.3); return turn.moves[0]")
    with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as busy:
        try:
            [seconds] = play(terminal, "naps", "--isolation", "none")
        finally:
            busy.kill()
    assert seconds < 0.05
