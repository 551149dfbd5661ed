"""A process that an agent starts can unpickle the agent's functions, however that was entered."""

import pytest

import arena
from tests.cells import run_cell
from tests.levels import LEVELS, needs_fork
from tests.submissions import agent, outputs

pytestmark = [pytest.mark.slow, pytest.mark.workers]

RUN = ["run", "tictactoe", "--all", "--plugins", "class", "--jobs", 1, "--max-plies", 2]
IN_A_CHILD = """
import concurrent.futures, multiprocessing
def in_a_child(method, *call):
    context = multiprocessing.get_context(method)
    with concurrent.futures.ProcessPoolExecutor(1, context) as pool:
        return pool.submit(*call).result()
"""


@pytest.mark.parametrize("level", LEVELS)
def test_joblibs_workers(terminal, level):
    pytest.importorskip("joblib")
    before = "import joblib, helper\ndef square(n): return helper.times(n, n)"
    body = "print(joblib.Parallel(2)(map(joblib.delayed(square), [2, 3]))); return turn.moves[0]"
    terminal.write("class/ann/agent.py", agent("ann", body, before=before))
    terminal.write("class/ann/helper.py", "def times(a, b): return a * b")
    terminal(*RUN, "random", "--isolation", level)
    assert outputs(terminal, "ann") == {"[4, 9]"}


@pytest.mark.parametrize("method", ["spawn", pytest.param("forkserver", marks=needs_fork)])
def test_two_submissions_in_one_process_that_rewrite_their_paths(terminal, method):
    body = f"print(in_a_child({method!r}, whose)); return turn.moves[0]"
    for name in ("ann", "bob"):
        before = f"sys.path[:] = map(os.path.abspath, sys.path)\ndef whose(): return {name!r}"
        terminal.write(f"class/{name}/agent.py", agent(name, body, before=before + IN_A_CHILD))
    terminal(*RUN, "--isolation", "none")
    assert [outputs(terminal, name) for name in ("ann", "bob")] == [{"ann"}, {"bob"}]


def test_an_adapter_and_a_helper_that_it_does_not_fit(terminal):
    adapter = """
def call(function): return function()
def adapt(submission):
    whose = submission.whose
    return lambda turn: print(in_a_child("spawn", call, whose)) or turn.moves[0]
"""
    terminal.write("adapter.py", IN_A_CHILD + adapter)
    terminal.write("class/ann.py", "import helper\ndef whose(): return helper.NAME")
    terminal.write("class/helper.py", "NAME = 'ann'")
    assert "helper" not in terminal(*RUN, "random", "--adapter", "adapter.py").stderr
    assert outputs(terminal, "ann") == {"ann"}


def test_an_objects_method(terminal, monkeypatch):
    monkeypatch.chdir(terminal.folder)
    code = """
import arena
class Ann(arena.Agent):
    @staticmethod
    def square(n): return n * n
    def choose(self, turn): return print(in_a_child("spawn", self.square, 3)) or turn.moves[0]
"""
    entrants = [run_cell(IN_A_CHILD + code)["Ann"], "random"]
    arena.run(arena.Plan("tictactoe", entrants, max_plies=2), jobs=1)
    assert outputs(terminal, "ann") == {"9"}
