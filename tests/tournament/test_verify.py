import pytest

from tests.submissions import hand_in


def test_verify_names_an_agent_that_does_not_repeat(terminal):
    hand_in(terminal, "fickle", "return random.SystemRandom().choice(turn.moves)")
    terminal(
        "run",
        "tictactoe",
        "fickle",
        "random",
        "--plugins",
        "class",
        "--rounds",
        "8",
        "--isolation",
        "none",
    )
    assert {row["agent"] for row in terminal.rows("verify", status=1)} == {"fickle"}


def test_verify_finds_a_stored_move_or_result_that_breaks_the_rules(terminal):
    terminal("run", "tictactoe", "greedy", "random", "--rounds", "2", "--isolation", "none")
    assert terminal.rows("verify") == []
    terminal.sql("UPDATE moves SET move = '0' WHERE match_id = 1 AND ply = 2")
    terminal.sql("UPDATE results SET payoff = 0.5 WHERE match_id = 3")
    assert [row["match"] for row in terminal.rows("verify", status=1)] == [1, 3]


@pytest.mark.workers
def test_verify_names_an_edit_as_the_likely_cause(terminal):
    hand_in(terminal, "edited", "return turn.moves[0]")
    terminal("run", "tictactoe", "edited", "random", "--plugins", "class")
    hand_in(terminal, "edited", "return turn.moves[-1]")
    warning = terminal("verify", status=1).stderr
    assert "edited has changed since it played, which may be why" in warning
