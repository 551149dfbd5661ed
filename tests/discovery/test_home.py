"""A submission runs as `python agent.py` would in its own folder."""

import subprocess
import sys
from pathlib import Path

import pytest

import arena
from arena.discovery.catalog import Catalog
from arena.discovery.importer import Package
from arena.discovery.imports import import_closure
from tests.levels import LEVELS
from tests.submissions import NIM, agent, forfeits, hand_in, outputs, played

RUN = ["run", "tictactoe", "--all", "--plugins", "class", "--seed", "1"]


@pytest.mark.parametrize("level", ["none", "process"])
def test_a_relative_cache_does_not_follow_an_agent_into_its_folder(terminal, monkeypatch, level):
    monkeypatch.setenv("ARENA_CACHE", "cache")
    body = "print(arena.cache_dir()); return turn.moves[0]"
    terminal.write("class/ann/agent.py", agent("ann", body))
    terminal(*RUN, "random", "--isolation", level)
    assert outputs(terminal, "ann") == {str(terminal.folder / "cache")}


@pytest.mark.parametrize("level", LEVELS)
def test_each_submission_prints_what_it_prints_at_home(terminal, level):
    report = """
        import importlib, pickle, statistics, model
        from tools import deep
        sys.path.insert(0, os.path.join(os.path.dirname(__file__), "vendor"))
        import vendored
        class Own: pass
        def report():
            own, other = pickle.load(open("saved.pkl", "rb"))
            print(open("weights.txt").read(), type(own) is Own, type(other) is model.Model,
                  importlib.import_module("model") is model, model.WORD, deep.WORD, statistics.WORD,
                  __import__("vendored").WORD, os.path.basename(sys.argv[0]), len(sys.argv))
        if __name__ == "__main__":
            pickle.dump((Own(), model.Model()), open("saved.pkl", "wb")); report()
    """
    at_home = {}
    for name, home in (("ann", "class/ann/hand-in"), ("bob", "class/bob")):
        script = terminal.write(
            f"{home}/agent.py", agent(name, "report(); return turn.moves[0]", before=report)
        )
        for module in ("model", "tools/deep", "statistics", "vendor/vendored"):
            terminal.write(f"{home}/{module}.py", f"WORD = '{name}'\nclass Model: pass")
        terminal.write(f"{home}/weights.txt", name)
        training = (
            "import sys, agent, model\nclass Big(model.Model): pass\nclass Done(Exception): pass"
        )
        terminal.write(f"{home}/train.py", f"{training}\nEPOCHS = int(sys.argv[1])")
        printed = subprocess.check_output(
            [sys.executable, "agent.py"], cwd=script.parent, text=True
        )
        at_home[name] = {printed.strip()}
    terminal(*RUN, "--isolation", level)
    assert forfeits(terminal) == []
    assert {name: outputs(terminal, name) for name in at_home} == at_home


def test_a_nested_agent_still_finds_data_at_the_top_of_its_submission(terminal):
    terminal.write("class/ann/src/agent.py", agent("ann", "print(open('w.txt').read()); return 0"))
    terminal.write("class/ann/w.txt", "top")
    terminal(*RUN, "random")
    assert outputs(terminal, "ann") == {"top"}


def test_a_script_that_offers_nothing_is_not_run(terminal):
    hand_in(terminal, "ann")
    terminal.write("class/plot.py", "open('ran', 'w')")
    assert "plot is left out" in terminal(*RUN, "random").stderr
    assert not (terminal.folder / "class" / "ran").exists()


@pytest.mark.parametrize("plugins", ["class", "class/ann"])
def test_an_agent_in_a_folders_init_file_is_found(terminal, plugins):
    terminal.write(
        "class/ann/__init__.py", agent("mine", "return PICK", before="from .pick import PICK")
    )
    terminal.write("class/ann/pick.py", "PICK = '7'")
    assert terminal.rows("analyse", "tictactoe", "mine", "--plugins", plugins)[0]["move"] == "7"


@pytest.mark.parametrize("level", LEVELS)
def test_a_relative_path_in_an_option_starts_where_it_was_typed(terminal, monkeypatch, level):
    extra = "def __init__(self, book='none'): self.book = open(book).read()"
    terminal.write(
        "class/ann/agent.py", agent("ann", "print(self.book); return turn.moves[0]", extra=extra)
    )
    terminal.write("books/short.txt", "opened")
    terminal(
        "run", "tictactoe", "ann:book=books/short.txt", "random", *RUN[3:], "--isolation", level
    )
    assert outputs(terminal, "ann:book=books/short.txt") == {"opened"}
    monkeypatch.chdir(terminal.folder / "books")
    assert arena.verify(db="../arena.db") == (2, 2, [])


def test_a_path_in_a_tournament_file_starts_at_the_file_and_is_printed_back(terminal):
    hand_in(terminal, "ann", extra="def __init__(self, book=''): print(open(book).read())")
    terminal.write("cup/book.txt", "beside")
    keys = 'game = "tictactoe"\nagents = ["ann:book=book.txt", "random"]\nplugins = "../class"'
    terminal("run", "--config", terminal.write("cup/cup.toml", keys))
    terminal("run", "--config", terminal.write("again.toml", terminal("config").stdout))
    assert played(terminal, 1) == played(terminal, 2)
    assert (outputs(terminal, "ann:book=book.txt"), forfeits(terminal)) == ({"beside"}, [])


def test_without_isolation_the_global_generators_give_the_same_matches(terminal):
    draw = "n = random.randrange(99) + numpy.random.randint(99) + SALT\n"
    draw += "return turn.moves[n % len(turn.moves)]"
    for name in ("ann", "bob"):
        hand_in(terminal, name, draw, before="import numpy; SALT = random.randrange(99)")
    for level in ("process", "none"):
        terminal(*RUN, "greedy", "--rounds", "3", "--isolation", level)
    assert played(terminal, 1) == played(terminal, 2)
    assert forfeits(terminal) == []


@pytest.mark.parametrize("level", ["none", "process"])
@pytest.mark.workers
def test_an_agent_does_not_inherit_the_database(terminal, monkeypatch, level):
    monkeypatch.setenv("ARENA_DB", "arena.db")
    hand_in(terminal, "ann", "print('ARENA_DB' in os.environ); return turn.moves[0]")
    terminal(*RUN, "random", "--isolation", level, "--jobs", "1")
    assert outputs(terminal, "ann") == {"False"}


def test_an_edited_drop_in_runs_its_new_code_in_the_same_process(terminal):
    found = []
    for stones, pick in ((1, 0), (2, -1)):
        terminal.write("class/sizes.py", f"STONES = {stones}; PICK = {pick}")
        terminal.write("class/nim.py", "import sizes" + NIM.replace("7, 0", "sizes.STONES, 0"))
        hand_in(terminal, "mine", "return turn.moves[sizes.PICK]", before="import sizes")
        plugins = [terminal.folder / "class"]
        found += [
            arena.analyse("tictactoe", "mine", plugins=plugins)["move"],
            arena.perft("nim", 1, plugins=plugins)["nodes"],
            arena.solve("nim", plugins=plugins)["move"],
        ]
    assert found == ["1", 1, "1", "9", 2, "2"]


@pytest.mark.parametrize("initial", [None, "", "from .core import *"])
def test_an_agent_in_its_own_package_imports_from_the_top_of_its_submission(terminal, initial):
    before = "import importlib, engine.values, words; from . import values"
    same = "values is engine.values is importlib.import_module('engine.values')"
    body = f"print({same}, values.WEIGHT, words.WORD); return turn.moves[0]"
    terminal.write("class/ann/agent.py", "from engine.core import *")
    terminal.write("class/ann/engine/core.py", agent("ann", body, before=before))
    terminal.write("class/ann/engine/values.py", "WEIGHT = open('w.txt').read()")
    terminal.write("class/ann/words.py", "WORD = 'top'")
    terminal.write("class/ann/w.txt", "7")
    if initial is not None:
        terminal.write("class/ann/engine/__init__.py", initial)
    terminal(*RUN, "random")
    assert outputs(terminal, "ann") == {"True 7 top"}


def test_a_training_script_with_a_private_sparring_partner_is_not_run(terminal):
    terminal.write("class/ann/agent.py", agent("ann"))
    terminal.write("class/ann/train.py", "import arena\nclass _Partner(arena.Agent): pass\n1 / 0")
    terminal(*RUN, "random")
    assert terminal.sql("SELECT name FROM entrants ORDER BY name") == [("ann",), ("random",)]


def test_a_drop_in_at_the_top_of_the_checkout_imports_the_running_arena():
    checkout = Path(arena.__file__).parents[1]
    assert Package(checkout, [], "test", is_own_folder=False).owner_of("arena") is None


def test_the_arena_beside_a_drop_in_is_no_part_of_its_code(terminal):
    terminal.write("arena/__init__.py", "")
    file = terminal.write("first.py", agent("first"))
    assert import_closure({file}, terminal.folder) == {file}


def test_the_arena_in_the_working_folder_is_no_part_of_an_objects_code(terminal, monkeypatch):
    monkeypatch.chdir(terminal.folder)
    terminal.write("arena/__init__.py", "")
    helper = terminal.write("openings.py", "")
    cell = {"__name__": "__main__"}
    exec("def resigner(turn):\n    import arena, openings\n    return arena.RESIGN", cell)
    assert Catalog().spec("agent", cell["resigner"]).files == (str(helper),)


def test_an_error_names_a_students_modules_as_python_does_at_home(terminal):
    terminal.write("class/ann/agent.py", agent("ann", "return helper.z", before="import helper"))
    terminal.write("class/bob/agent.py", agent("bob", before="from helper import z"))
    for name in ("ann", "bob"):
        terminal.write(f"class/{name}/helper.py", "")
    assert "cannot import name 'z' from 'helper'" in terminal(*RUN, "random").stderr
    [stored] = terminal.sql("SELECT DISTINCT message, traceback FROM logs")
    assert all("module 'helper' has no attribute 'z'" in text for text in stored)


@pytest.mark.workers
@pytest.mark.parametrize("level", LEVELS)
def test_a_submission_may_set_the_encoding_of_its_output(terminal, level):
    ways = {
        "reconfigures": "sys.stdout.reconfigure(encoding='utf-8')",
        "wraps": "sys.stdout = io.TextIOWrapper(sys.stdout.buffer, 'utf-8')",
        "detaches": "sys.stderr = codecs.getwriter('utf-8')(sys.stderr.detach())",
    }
    body = "print('é'); print('ü', file=sys.stderr); return turn.moves[0]"
    for name, way in ways.items():
        hand_in(terminal, name, body, before=f"import codecs, io; {way}")
    terminal(*RUN, "--isolation", level)
    assert [outputs(terminal, name) for name in ways] == [{"é", "ü"}] * 3


@pytest.mark.parametrize("level", LEVELS)
def test_a_submission_may_set_up_its_process_as_a_script_does(terminal, level):
    before = """
        import multiprocessing
        multiprocessing.set_start_method("spawn")
        assert sys.modules["__main__"].__file__ == __file__
        os.chdir(os.path.join(sys.path[0], "data"))
        subprocess.run("exit", shell=True, stderr=sys.stderr)
    """
    for name in ("ann", "bob"):
        body = (
            "print(open('w.txt').read(), multiprocessing.get_start_method()); return turn.moves[0]"
        )
        terminal.write(f"class/{name}/agent.py", agent(name, body, before=before))
        terminal.write(f"class/{name}/data/w.txt", name)
    terminal(*RUN, "--isolation", level)
    assert forfeits(terminal) == []
    assert [outputs(terminal, name) for name in ("ann", "bob")] == [{"ann spawn"}, {"bob spawn"}]


def test_a_helper_package_is_not_said_to_be_left_out(terminal):
    hand_in(terminal, "ann", before="import tools.pick")
    terminal.write("class/tools/pick.py", "")
    assert "left out" not in terminal(*RUN, "random").stderr


def test_a_script_that_fails_as_a_second_agent_is_told_how_to_stay_out(terminal):
    terminal.write("class/ann/agent.py", agent("ann"))
    terminal.write("class/ann/play_vs_human.py", agent("human", before="input()"))
    assert "begin its class names with _" in terminal(*RUN, "random", "greedy").stderr


@pytest.mark.slow
def test_numbas_cache_of_a_submission_does_not_break_it_at_home(terminal):
    before = "import numba\n@numba.njit(cache=True)\ndef first(): return 0\nfirst()"
    script = terminal.write("class/ann/agent.py", agent("ann", before=before))
    assert "has changed" not in terminal(*RUN, "random").stderr
    assert len(terminal.sql("SELECT * FROM matches")) == 2
    subprocess.run([sys.executable, "agent.py"], cwd=script.parent, check=True)
