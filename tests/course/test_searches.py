"""`arena check --as`, and `arena explain` on a student's own search."""

import re

import pytest

from tests.course import searches
from tests.course.searches import ALPHA_BETAS, NOT_ALPHA_BETAS, NOT_EXPECTIMINIMAXES

AIMA_TREE = "tree:branching=3,leaves=3/12/8/2/4/6/14/5/2"


def problems(terminal, code, algorithm, *flags, status):
    terminal.write("student.py", code)
    game = ["--game", "connect4"] if "== 6" in code else []
    words = "check", "student.py", "--as", algorithm, "--isolation", "none", *game, *flags
    rows = terminal.rows(*words, status=status)
    assert len(rows) > 1
    return [row["problem"] for row in rows if row["problem"]]


@pytest.mark.parametrize("style", ALPHA_BETAS)
def test_alpha_beta_passes_in_any_style(terminal, style):
    assert problems(terminal, ALPHA_BETAS[style], "alphabeta", status=0) == []


@pytest.mark.parametrize("fault", NOT_ALPHA_BETAS)
def test_a_faulty_alpha_beta_is_told_its_fault(terminal, fault):
    code, expected = NOT_ALPHA_BETAS[fault]
    (problem,) = problems(terminal, code, "alphabeta", status=1)
    assert re.search(expected, problem.splitlines()[0])


def test_the_smallest_failing_tree_shows_what_should_have_been_pruned(terminal):
    terminal.write("student.py", searches.MINIMAX)
    shown = terminal("check", "student.py", "--as", "alphabeta", status=1).stdout
    leaves = [float(each) for each in re.findall(r"─ \d  (-?[\d.]+)", shown)]
    assert len(leaves) == 4 and leaves[2] < min(leaves[:2])
    assert shown.count("should have been pruned") == 1
    assert shown.endswith("should have been pruned\n")


def test_minimax_must_visit_everything(terminal):
    assert problems(terminal, searches.MINIMAX, "minimax", status=0) == []
    assert "should be visited" in problems(terminal, searches.TEXTBOOK, "minimax", status=1)[0]


@pytest.mark.parametrize("game", ["pig", "2048"])
def test_expectiminimax_passes(terminal, game):
    assert not problems(
        terminal, searches.EXPECTIMINIMAX, "expectiminimax", "--game", game, status=0
    )


@pytest.mark.parametrize("fault", NOT_EXPECTIMINIMAXES)
def test_a_faulty_expectiminimax_fails(terminal, fault):
    (problem,) = problems(terminal, NOT_EXPECTIMINIMAXES[fault], "expectiminimax", status=1)
    assert problem.startswith("it plays")


@pytest.mark.parametrize("name", ["minimax", "alphabeta", "expectiminimax"])
def test_the_bundled_searches_are_what_they_are_called(terminal, name):
    rows = terminal.rows("check", name, "--as", name, "--isolation", "none")
    assert len(rows) >= 3


def test_a_check_that_cannot_apply_is_refused(terminal):
    words = "check", "minimax", "--as", "minimax"
    assert "not for pig" in terminal.error(*words, "--game", "pig")
    assert "sets the depth" in terminal.error(*words, "--depth", 3)


@pytest.mark.parametrize("style", ["textbook", "children made at once"])
def test_explain_draws_a_students_search_as_the_textbook_does(terminal, style):
    """Russell and Norvig's figure: the second MIN node is left after its first leaf."""
    terminal.write("student.py", ALPHA_BETAS[style])
    tree = terminal.rows("explain", AIMA_TREE, "student", "--plugins", "student.py", "--depth", 2)
    assert [n["value"] for n in tree if n["ply"] == 2] == [3, 12, 8, 2, None, None, 14, 5, 2]
    assert [(n["value"], n["cutoff"]) for n in tree if n["ply"] == 1][:2] == [(3, False), (2, True)]


def test_compare_shows_the_value_that_a_students_search_found(terminal):
    terminal.write("student.py", searches.TEXTBOOK)
    words = "explain", AIMA_TREE, "student", "--plugins", "student.py", "--compare", "--depth", 2
    last = terminal.rows(*words)[-1]
    assert (last["agent"], last["nodes"], last["value"]) == ("student", 11, 3)
    assert re.search(r"Value found.*\n.*\n.*\n.*\n +2( +3\.000){4}\n", terminal(*words).stdout)
