"""What differs on Windows and macOS. Where it can be, the difference is brought about here too."""

import os
import sys
import time
from pathlib import Path, PureWindowsPath
from types import SimpleNamespace
from unittest.mock import Mock

import psutil
import pytest

import arena
from arena.api import turn as turns
from arena.course.collecting import unpacking
from arena.course.collecting.archives import Member
from arena.course.collecting.platforms import HandIn
from arena.kernel import native
from arena.process import family, usage
from arena.process.child import describe_exit
from tests.levels import IS_WINDOWS
from tests.submissions import forfeits, hand_in, outputs

ONE_MOVE = ["--plugins", "class", "--max-plies", "1"]


def test_an_agents_process_is_the_interpreter_itself_and_has_the_hosts_packages(terminal):
    body = "import psutil; print(psutil.Process().ppid(), sys.prefix); return turn.moves[0]"
    hand_in(terminal, "who", body)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ARENA_START_METHOD", "spawn")
        terminal("run", "tictactoe", "who", "random", *ONE_MOVE, "--memory", "16")
    assert outputs(terminal, "who") == {f"{os.getpid()} {sys.prefix}"}
    assert forfeits(terminal) == []


def test_a_pipe_gets_utf_8_whatever_the_locale(terminal, monkeypatch):
    monkeypatch.delenv("PYTHONIOENCODING", raising=False)
    terminal("run", "tictactoe", "random", "random", "--isolation", "none")
    ascii_locale = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    query = "SELECT char(26446, 233) AS name"
    run = terminal.start("sql", query, "--format", "csv", env=ascii_locale)
    assert run.communicate()[0].split() == ["name", "李é"]


def test_a_turn_ends_on_time_though_the_monotonic_clock_stands_still(monkeypatch):
    fine = SimpleNamespace(now=7.0)
    monkeypatch.setattr(turns, "monotonic", lambda: 500.0)
    monkeypatch.setattr(turns, "perf_counter", lambda: fine.now)
    game = arena.load_game("tictactoe")
    turn = arena.Turn.at(game, game.start(), arena.Budget(seconds=0.01))
    assert turn.deadline == pytest.approx(500.0095, abs=1e-9)
    fine.now += 0.009
    turn.tick()
    assert turn.seconds_left == pytest.approx(0.0005)
    fine.now += 0.001
    with pytest.raises(arena.OutOfBudget):
        turn.tick()


def test_the_deadline_is_a_time_of_the_monotonic_clock():
    game, before = arena.load_game("tictactoe"), time.monotonic()
    turn = arena.Turn.at(game, game.start(), arena.Budget(seconds=100))
    assert before + 95 <= turn.deadline <= time.monotonic() + 95
    turn.deadline = time.monotonic() - 1
    with pytest.raises(arena.OutOfBudget):
        turn.tick()


def test_the_quickest_move_has_a_time(terminal):
    terminal("run", "tictactoe", "random", "random", "--isolation", "none")
    assert terminal.sql("SELECT min(seconds) > 0 FROM moves") == [(1,)]


def test_a_database_opens_on_a_network_path(terminal, monkeypatch):
    """Its URI names a server. Elsewhere than on Windows, the first folder stands in for that."""
    path = terminal.folder / "class #1.db"
    if IS_WINDOWS:
        path = Path(rf"\\localhost\{path.drive[0]}$", *path.parts[1:])
        if not path.parent.exists():
            pytest.skip("this machine does not share its drive")
    else:
        as_uri = Path.as_uri
        monkeypatch.setattr(Path, "as_uri", lambda path: as_uri(path).replace("///", "//"))
    terminal("run", "tictactoe", "random", "random", "--isolation", "none", "--db", path)
    assert terminal.sql("SELECT count(*) FROM matches", db=path.name) == [(2,)]


def test_a_timed_agent_that_has_no_finish_plays_its_next_match(terminal):
    """Its process is paused after its last move, and again after the match."""
    hand_in(terminal, "quick")
    words = ["--plugins", "class", "--move-time", "5", "--rounds", "3"]
    terminal("run", "tictactoe", "quick", "random", *words)
    assert forfeits(terminal) == []


def test_a_fault_of_windows_has_the_number_that_people_search_for():
    assert "0xc0000005" in describe_exit(3221225477)


@pytest.mark.skipif(not IS_WINDOWS, reason="only Windows has drives")
def test_a_kernel_may_import_from_another_drive():
    assert native._name_from(Path("D:/game"), Path("C:/lib/rules.py")) == r"C:\lib\rules.py"


def test_a_member_of_an_archive_cannot_name_a_drive(monkeypatch):
    monkeypatch.setattr(unpacking, "PurePath", PureWindowsPath)
    member = Member(("src", "D:agent.py"), 0, 0, bytes)
    with pytest.raises(unpacking.Refused, match="climbs out of its folder"):
        unpacking.Unpacked(HandIn("ann", members=[member]))


class Process:
    """As psutil shows one on macOS."""

    def __init__(self, pid, *, parent=0, born=0, seconds=0, megabytes=0):
        self.pid, self.seconds = pid, seconds
        self.ppid, self.create_time, self.is_running = lambda: parent, lambda: born, lambda: True
        self.memory_info = lambda: SimpleNamespace(rss=megabytes * 2**20)

    def cpu_times(self):
        return SimpleNamespace(children_user=0, children_system=0)

    def memory_full_info(self):
        raise psutil.AccessDenied


@pytest.fixture
def used(monkeypatch):
    monkeypatch.setattr(usage, "_IS_LINUX", False)
    monkeypatch.setattr(usage, "_cpu_clock", lambda process: lambda: process.seconds)
    found = {}
    root = Process(1, megabytes=60)
    return usage.Usage(SimpleNamespace(root=root, descendants=found, find_descendants=found.values))


def test_a_childs_memory_counts_where_page_tables_cannot_be_read(used):
    used.family.descendants[2] = Process(2, megabytes=60)
    assert used.holds_more_than(100 * 2**20) and not used.holds_more_than(130 * 2**20)


def test_children_that_work_one_after_another_add_up_where_the_system_forgets_them(used):
    for pid in (2, 3, 4):
        used.family.descendants.clear()
        used.family.descendants[pid] = Process(pid, seconds=1)
        used.refresh()
    assert used.read_cpu()[1] == 3


def test_a_stranger_whose_dead_parent_had_an_agents_id_is_not_claimed(monkeypatch):
    agents = SimpleNamespace(root=Process(8, born=10), descendants={})
    monkeypatch.setattr(family, "_KEEPS_DEAD_PARENTS", True)
    monkeypatch.setattr(family, "_owners", {8: agents})
    assert family._by_parent(Process(12, parent=8, born=11)) is agents
    assert family._by_parent(Process(16, parent=8, born=9)) is None


def test_a_child_that_is_listed_before_it_can_be_read_is_found_at_the_next_look(monkeypatch):
    agents = SimpleNamespace(root=Process(8), descendants={})
    readings = Mock(side_effect=[psutil.NoSuchProcess(12), Process(12, parent=8)])
    monkeypatch.setattr(family, "_owners", {8: agents})
    monkeypatch.setattr(psutil, "Process", readings)
    assert [family._owner_of(12), family._owner_of(12)] == [None, agents]


def test_moves_and_prints_arrive_also_where_pipes_cannot_be_polled(terminal):
    hand_in(terminal, "talks", "print('hello'); return turn.moves[0]")
    terminal("run", "tictactoe", "talks", "random", "--plugins", "class")
    assert (outputs(terminal, "talks"), forfeits(terminal)) == ({"hello"}, [])
