import re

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
