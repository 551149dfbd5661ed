"""One class with every kind of broken agent, in real processes."""

import sys

import psutil
import pytest

from tests.levels import IS_WINDOWS, needs_fork
from tests.submissions import agent, hand_in, results_of
from tests.terminal import Terminal

DETACHED = "import time; time.sleep(600)  # a grandchild of test_forfeits"

BROKEN = {
    "loops": ("timeout", "while True: pass"),
    "sleeps": ("timeout", "time.sleep(600)"),
    "holds_the_gil": ("timeout", "sum(range(10**14))"),
    "swallows": ("timeout", "while True:\n    try: time.sleep(9)\n    except BaseException: pass"),
    "stops": ("timeout", "import psutil; psutil.Process().suspend()"),
    "raises": ("crash", "print('last words'); return 1 / 0"),
    "exits": ("crash", "sys.exit(0)"),
    "exits_hard": ("crash", "os._exit(0)"),
    "segfaults": ("crash", "ctypes.c_int.from_address(8).value"),
    "recurses": ("crash", "return self.choose(turn)"),
    "interrupts": ("crash", "raise KeyboardInterrupt"),
    "reads_input": ("crash", "return int(input())"),
    "bad_text": ("crash", "raise ValueError('\\ud800\\x00\\x1b[2J' + 'x' * 10**6)"),
    "detaches": (
        "crash",
        f"subprocess.Popen([sys.executable, '-c', {DETACHED!r}], start_new_session=True)\n"
        "os._exit(3)",
    ),
    "forks": ("crash", "if os.fork(): os._exit(1)\ntime.sleep(600)"),
    "hoards": ("memory", "hoard = []\nwhile True: hoard.append(b'x' * 10**7)"),
    "gulps": ("memory", "return b'x' * 10**11"),
    "off_board": ("illegal", "return 10"),
    "says_true": ("illegal", "return True"),
    "says_none": ("illegal", "pass"),
    "says_much": ("illegal", "return 'x' * 10**7"),
    "adds_a_move": ("illegal", "turn.moves = [0]; return 0"),
    "garbles": ("illegal", "os.write(4, b'[' * 10**5 + b'\\n'); time.sleep(5)"),
    "floods_the_pipe": ("illegal", "os.write(4, b'x' * 10**7)"),
}
SOUND = {
    "prints": (
        "print('\\x1b[2J\\x07' + 'spam' * 10**5)\nos.write(1, b'\\xff'); return turn.moves[0]"
    ),
    "nonsense": (
        "s = turn.stats\n"
        "s.nodes, s.leaves, s.depth, s.cutoffs = 10**400, -1, 'deep', [3]\n"
        "s.value, s.pv, s.ends_in = float('nan'), ['\\ud800'], float('inf')\n"
        "return turn.moves[0]"
    ),
    "tampers": (
        "turn.game.payoffs = lambda state: (1, 1)\n"
        "type(turn.game).is_over = lambda self, state: True\n"
        "turn.view = 'xxx......'\n"
        "return turn.moves[0]"
    ),
    "answers_in_text": "return str(turn.moves[0])",
}


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    terminal = Terminal(tmp_path_factory.mktemp("course"), has_workers=True)
    for name, body in {**{n: body for n, (_, body) in BROKEN.items()}, **SOUND}.items():
        hand_in(terminal, name, body)
    terminal.write("class/unfinished.py", "def choose(:")
    terminal.write("class/empty.py", "")
    terminal.write("class/picky.py", agent("picky", extra="games = ['chess']"))
    words = ["run", "tictactoe", "alphabeta:depth=9", "--all", "--plugins", "class"]
    patience = 0.6 if sys.platform == "linux" else 1.5  # Only Linux credits the wait for a core.
    limits = ["--gauntlet", "alphabeta:depth=9", "--watchdog", patience, "--memory", "100"]
    terminal.done = terminal(*words, *limits, "--jobs", "4", "--opening-plies", "2", "--seed", "3")
    return terminal


def shown(terminal, name):
    [(match,)] = terminal.sql(f"SELECT min(match_id) FROM results WHERE agent = '{name}'")
    return terminal("show", match).stdout


@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=[needs_fork] if name == "forks" else []) for name in BROKEN]
)
def test_a_broken_agent_forfeits_and_the_innocent_seat_wins(course, name):
    assert results_of(course, name) == [(BROKEN[name][0], -1, "loss", 1, "win")] * 2


@pytest.mark.parametrize("name", ["prints", "nonsense", "tampers"])
def test_noise_and_tampering_change_no_result(course, name):
    assert sorted(results_of(course, name)) == sorted(results_of(course, "answers_in_text"))
    assert {forfeit for forfeit, *_ in results_of(course, name)} == {None}


def test_no_illegal_move_is_applied(course):
    assert {move for (move,) in course.sql("SELECT move FROM moves")} <= set("123456789")


def test_nonsense_statistics_are_stored_as_null(course):
    assert course.sql(
        "SELECT DISTINCT nodes, leaves, depth, cutoffs, value, pv, ends_in "
        "FROM moves JOIN results USING (match_id, seat) WHERE agent = 'nonsense'"
    ) == [(None,) * 7]


def test_the_summary_says_who_forfeited_why_and_where(course):
    [(match,)] = course.sql("SELECT min(match_id) FROM results WHERE agent = 'raises'")
    line = [line for line in course.done.stdout.splitlines() if "ZeroDivisionError" in line]
    assert [each.split()[:4] for each in line] == [["raises", "crash", "2", str(match)]]


def test_submissions_that_cannot_enter_are_listed(course):
    assert "unfinished failed to load: SyntaxError" in course.done.stderr
    assert "empty is left out" in course.done.stderr
    assert "picky can't play tictactoe: it plays only chess" in course.done.stderr


def test_show_has_the_traceback_and_the_output(course):
    assert 'raises.py", line' in shown(course, "raises")
    assert "| last words" in shown(course, "raises")
    fault = "access violation" if IS_WINDOWS else "Segmentation fault"
    assert fault in shown(course, "segfaults")
    assert 'loops.py", line' in shown(course, "loops")


def test_printing_is_capped_and_cannot_steer_the_terminal(course):
    assert course.sql("SELECT max(length(output)) FROM logs")[0][0] < 17_000
    assert "spam" not in course.done.stdout + course.done.stderr
    assert "\\x1b[2J\\x07spam" in shown(course, "prints")
    assert "\x1b" not in shown(course, "prints") + shown(course, "bad_text") + course.done.stdout


def test_a_detached_grandchild_does_not_survive(course):
    lines = [process.info["cmdline"] for process in psutil.process_iter(["cmdline"])]
    assert not [line for line in lines if line and DETACHED in line]


@pytest.mark.workers
def test_without_isolation_the_watchdog_still_runs(terminal):
    for name in ("loops", "sleeps", "raises", "exits", "off_board"):
        hand_in(terminal, name, BROKEN[name][1])
    words = ["--gauntlet", "random", "--isolation", "none", "--watchdog", "0.3"]
    terminal("run", "tictactoe", "random", "--all", "--plugins", "class", *words)
    stored = terminal.sql("SELECT agent, forfeit FROM results WHERE agent != 'random'")
    assert len(stored) == 10
    assert all(forfeit == BROKEN[name][0] for name, forfeit in stored)


def test_with_three_seats_a_stand_in_plays_on_and_the_offender_comes_last(terminal):
    hand_in(terminal, "raises", BROKEN["raises"][1])
    words = ["--plugins", "class", "--seed", 1]  # With some dice, the game ends before its turn.
    terminal("run", "pig:players=3,goal=10", "raises", "random", "random", *words)
    own = "SELECT DISTINCT place, outcome, forfeit FROM results WHERE agent = 'raises'"
    assert terminal.sql(own) == [(3, "loss", "crash")]
    assert "Checked 3 matches and played 3 again: all agree" in terminal("verify").stdout
