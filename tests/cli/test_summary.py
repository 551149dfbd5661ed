import re

import pytest

from tests.submissions import hand_in

QUICK = ["--plugins", "class", "--isolation", "none"]


def test_tied_agents_have_one_number_in_both_tables(terminal):
    printed = terminal("run", "tictactoe", "solver", "solver", "--rounds", "2").stdout
    assert re.findall(r"^ ?(\d\w?) +solver", printed, re.MULTILINE) == ["1", "1", "1a", "1b"]


def test_each_reason_for_a_forfeit_has_a_row(terminal):
    hand_in(terminal, "faulty", "return [][0] if turn.seat else 1 / 0")
    printed = terminal("run", "tictactoe", "faulty", "random", "--rounds", "3", *QUICK).stdout
    rows = re.findall(r"^faulty +crash +(\d) +\d +(\w+)", printed, re.MULTILINE)
    assert rows == [("3", "ZeroDivisionError"), ("3", "IndexError")]


@pytest.mark.parametrize(
    ("words", "way_out"),
    [
        ("run", "--opening-plies"),
        ("run --openings book.txt", "a longer book"),
        ("ladder --name league", "--opening-plies, in a new ladder"),
    ],
)
def test_the_way_out_of_repeats_is_one_that_the_tournament_allows(terminal, words, way_out):
    terminal.write("book.txt", "5\n")
    agents = "alphabeta:depth=1", "alphabeta:depth=2"
    done = terminal(*words.split(), "tictactoe", *agents, "--rounds", 2, "--isolation", "none")
    assert f"vary them with {way_out}\n" in done.stderr
