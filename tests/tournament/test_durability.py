"""Real signals to real hosts and workers."""

import sqlite3

import psutil
import pytest

from tests.submissions import hand_in, played
from tests.terminal import OWN_TERMINAL, Terminal, press_ctrl_c
from tests.waiting import wait_until

pytestmark = pytest.mark.slow

# It waits from the tenth match on, for as long as the file `hold` exists.
BODY = """
    while os.path.exists(HOLD) and len(STARTS) > 5:
        open(HOLD + ".reached", "w").close()
        time.sleep(0.01)
    return random.choice(turn.moves)
"""
RUN = ["run", "tictactoe", "slow", "random", "--plugins", "class", "--rounds", "20", "--seed", "7"]


def enrol(terminal):
    before = f"HOLD = {str(terminal.folder / 'hold')!r}; STARTS = []"
    hand_in(terminal, "slow", BODY, before=before, extra="def start(s, *_): STARTS.append(1)")


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    terminal = Terminal(tmp_path_factory.mktemp("unbroken"))
    enrol(terminal)
    terminal(*RUN)
    return played(terminal, 1)


@pytest.fixture
def host(terminal):
    """A run that has stored some of its 40 matches, and is held in the middle of another."""
    enrol(terminal)
    hold = terminal.write("hold", "")
    run = terminal.start(*RUN, "--watchdog", "60", "--jobs", "1", **OWN_TERMINAL)
    wait_until(lambda: (terminal.folder / "hold.reached").exists() and stored(terminal) == 5)
    run.family = psutil.Process(run.pid).children(recursive=True)
    run.release = hold.unlink
    yield run
    run.kill()
    run.communicate()


def stored(terminal):
    return terminal.sql("SELECT count(*) FROM matches")[0][0]


def is_gone(process):
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize("way", ["Ctrl-C", "kill"])
@pytest.mark.workers
def test_a_stopped_host_leaves_no_process_and_resumes_exactly(terminal, host, unbroken, way):
    if way == "Ctrl-C":
        press_ctrl_c(host)
    else:
        host.kill()
    _, errors = host.communicate(timeout=30)
    wait_until(lambda: all(map(is_gone, host.family)))
    if way == "Ctrl-C":
        assert host.returncode == 130
        assert "5 of 40 matches are stored; go on with: arena resume 1" in errors
    assert "Traceback" not in errors
    assert terminal.sql("SELECT status FROM tournaments") == [("unfinished",)]
    assert "tournament 1 is unfinished" in terminal("standings").stderr
    host.release()
    terminal("resume")
    assert played(terminal, 1) == unbroken
    assert terminal.sql("SELECT status FROM tournaments") == [("finished",)]


def test_a_killed_worker_is_replaced_and_nothing_is_lost_or_doubled(terminal, host, unbroken):
    alike = [each for each in host.family if "executors.worker" in each.cmdline()[-1]]
    [worker] = [each for each in alike if each.parent() not in alike]  # The others are its forks.
    seats = worker.children(recursive=True)
    worker.kill()
    wait_until(lambda: all(map(is_gone, seats)))
    host.release()
    host.communicate(timeout=60)
    assert host.returncode == 0
    assert played(terminal, 1) == unbroken


@pytest.mark.workers
def test_a_running_tournament_shares_its_database_but_cannot_be_resumed(terminal, host):
    assert "another process" in terminal.error("resume", "1", status=1)
    terminal("run", "tictactoe", "random", "greedy", "--rounds", "3")
    assert len(terminal.rows("history", "--limit", "0")) == 5 + 6
    host.release()
    host.communicate(timeout=60)
    counts = "SELECT tournament_id, count(*) FROM matches GROUP BY 1"
    assert terminal.sql(counts) == [(1, 40), (2, 6)]


def test_resume_names_an_agent_whose_code_has_changed(terminal, host):
    host.kill()
    host.communicate()
    hand_in(terminal, "slow", "return turn.moves[-1]")
    assert "the code of slow has changed" in terminal.error("resume", status=1)
    assert stored(terminal) == 5
    terminal("resume", "--allow-changes")
    versions = [
        row["version"] for row in terminal.rows("history", "--agent", "slow", "--limit", "0")
    ]
    assert [versions.count(each) for each in dict.fromkeys(versions)] == [35, 5]


def test_two_runs_may_create_one_database_at_once(terminal):
    words = ["run", "tictactoe", "random", "random", "--rounds", "50", "--isolation", "none"]
    runs = [terminal.start(*words) for _ in range(2)]
    for run in runs:
        assert "error" not in run.communicate()[1]
    assert stored(terminal) == 200


def test_a_full_disk_gives_a_clear_error_and_a_database_that_resumes(terminal):
    resource = pytest.importorskip("resource", reason="Windows has no limit on a file's size")

    def cap_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (300_000, 300_000))

    words = ["run", "tictactoe", "random", "random", "--rounds", "700", "--seed", "1"]
    run = terminal.start(*words, "--isolation", "none", preexec_fn=cap_file_size)
    last = run.communicate()[1].splitlines()[-1]
    assert run.returncode == 1
    assert last.startswith("error: can't use arena.db") and "arena resume 1" in last
    assert stored(terminal) < 1400
    terminal("resume")
    terminal(*words, "--isolation", "none")
    assert played(terminal, 1) == played(terminal, 2)


def test_a_match_is_stored_whole_or_not_at_all(terminal):
    terminal("run", "tictactoe", "random", "random")
    terminal.sql("CREATE TRIGGER t BEFORE INSERT ON moves BEGIN SELECT raise(ABORT, 'no'); END")
    terminal.error("run", "tictactoe", "random", "random", status=1)
    assert stored(terminal) == 2
    assert terminal.sql("SELECT count(*) FROM results") == [(4,)]
    with pytest.raises(sqlite3.IntegrityError):
        terminal.sql("UPDATE matches SET number = 1")
