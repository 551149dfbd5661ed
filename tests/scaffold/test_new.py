import ast
import keyword
import runpy
import sys
import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from arena.scaffold.naming import class_name, module_name
from arena.scaffold.writing import new


def run_its_tests(path):
    tests = [test for name, test in runpy.run_path(path).items() if name.startswith("test_")]
    assert tests
    for test in tests:
        test()


@pytest.mark.parametrize(
    "words",
    [
        ["agent", 'Zoë\'s "2nd" \\ try'],
        ["agent", "class", "--game", "tictactoe"],
        ["game", "test 棋 🎲"],
        ["package", "2 Pits"],
    ],
)
def test_what_is_written_passes_its_own_test_and_so_the_check(terminal, words):
    files = [terminal.folder / row["file"] for row in terminal.rows("new", *words)]
    assert "arena.check(" in files[-1].read_text("utf-8")
    run_its_tests(files[-1])


def test_an_agent_for_a_board_game_is_an_evaluation_that_explain_can_draw(terminal):
    terminal("new", "agent", "mine", "--game", "tictactoe")
    assert "(arena_agents.AlphaBeta)" in (terminal.folder / "mine.py").read_text()
    assert "pruned" in terminal("explain", "tictactoe", "mine", "--plugins", "mine.py").stdout


def test_a_package_names_its_module_as_an_entry_point_and_depends_on_nothing(tmp_path):
    started = new("package", 'The "Pits"', folder=tmp_path)
    project = tomllib.loads((started.target / "pyproject.toml").read_text())["project"]
    assert project["entry-points"]["arena"] == {"the_pits": "the_pits"}
    assert project["dependencies"] == []
    assert (started.target / "the_pits" / "__init__.py").exists()


@pytest.mark.parametrize(
    ("kind", "taken"), [("agent", "mine.py"), ("game", "test_mine.py"), ("package", "mine/notes")]
)
def test_nothing_is_written_where_anything_would_be_overwritten(terminal, kind, taken):
    kept = terminal.write(taken, "my work")
    assert "exists, and is left as it is" in terminal.error("new", kind, "mine")
    assert [path for path in terminal.folder.rglob("*") if path.is_file()] == [kept]
    assert kept.read_text() == "my work"


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["agent", "../up"], "can't be a name"),
        (["agent", ""], "can't be a name"),
        (["agent", "Random"], "an installed agent is named"),
        (["game", "mine", "--game", "chess"], "drop it"),
        (["agent", "mine", "--game", "otello"], "did you mean 'othello'"),
    ],
)
def test_a_name_that_cant_work_is_refused(terminal, words, cause):
    assert cause in terminal.error("new", *words)
    assert not any(terminal.folder.iterdir())


@given(st.text() | st.sampled_from([*keyword.kwlist, "json", "numpy", "arena", "test_x", "3d"]))
def test_any_name_gives_a_module_and_a_class_that_python_takes(name):
    module = module_name(name, "agent")
    ast.parse(f"import {module}\nclass {class_name(module, 'Agent')}: pass")
    assert module not in {*sys.stdlib_module_names, "numpy", "arena"}
    assert not module.startswith("test_")


def test_a_name_may_be_given_as_its_file(tmp_path):
    new("agent", "mine.py", folder=tmp_path)
    assert {each.name for each in tmp_path.iterdir()} == {"mine.py", "test_mine.py"}
