"""Tic-tac-toe's figures are from OpenSpiel's get_all_states_test.py and a walk of its tree."""

import pytest

import arena
from tests.submissions import NIM


@pytest.mark.parametrize(
    ("agent", "nodes"),
    [("minimax:depth=9", 549_946), ("alphabeta:depth=9,mate_distance=false", 18_297)],
)
def test_analyse_reports_the_published_node_counts(terminal, agent, nodes):
    [row] = terminal.rows("analyse", "tictactoe", agent)
    assert (row["nodes"], row["value"], row["move"], len(row["pv"])) == (nodes, 0, "1", 9)


def test_perft_drops_games_that_ended_sooner(terminal):
    assert terminal.rows("perft", "tictactoe", "--depth", "6")[0]["nodes"] == 54_720
    assert arena.perft("connect4", 8)["nodes"] == 5_673_234
    assert arena.perft("rps", 2)["nodes"] == 3**4


def test_a_position_may_be_text_moves_or_both(terminal):
    for where in (["--position", "xx.oo...."], ["--position", "x..o.....", "--moves", "2 5"]):
        [row] = terminal.rows("solve", "tictactoe", *where)
        assert (row["move"], row["value"], row["plies"]) == ("3", 1, 1)
    assert arena.analyse("tictactoe", "greedy", moves="1 4 2 5")["move"] == "3"
    assert arena.solve("tictactoe", moves="1 2")["value"] == 1


def test_a_file_gives_a_row_a_line_and_a_finished_game_stops_nothing(terminal):
    terminal.write("lines.txt", "xx.oo....\nxxxoo....\n1 4 2\n")
    rows = terminal.rows("analyse", "tictactoe", "alphabeta", "--positions", "lines.txt", status=1)
    assert [row["move"] for row in rows] == ["3", None, "3"]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["analyse", "tictactoe", "random", "--moves", "1 1"], "the legal ones are 2 3 4"),
        (["analyse", "tictactoe", "random", "--position", "xxx"], "write nine of"),
        (["analyse", "tictactoe", "random", "--position", "xxxoo...."], "the game is over"),
        (["analyse", "kuhn", "random"], "chance moves next"),
        (["analyse", "tictactoe", "random", "--positions", "none.txt"], "can't read none.txt"),
        (["solve", "backgammon"], "does not play chance games"),
        (["perft", "tictactoe", "--depth", "1000"], "from 0 to 100"),
        (["perft", "cournot", "--depth", "1"], "continuous"),
        (["standigns"], "did you mean 'standings'?"),
    ],
)
def test_a_bad_question_gets_one_line(terminal, words, message):
    assert message in terminal.error(*words)


def test_solve_gives_up_at_its_time_limit(terminal):
    assert "raise --time-limit" in terminal.error(
        "solve", "othello", "--time-limit", "0.1", status=1
    )


def test_what_a_game_prints_stays_out_of_json(terminal):
    terminal.write("nim.py", f"{NIM}    def __init__(self): print('debugging')\n")
    assert terminal.rows("perft", "nim", "--depth", "1", "--plugins", "nim.py")[0]["nodes"] == 3
