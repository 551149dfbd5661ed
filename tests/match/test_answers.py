"""What an agent can say besides a move: that it resigns, and statistics of its own."""

import json

import pytest

from tests.submissions import hand_in, outputs, results_of

both_seats = pytest.mark.parametrize("isolation", ["none", "process"])


def run(terminal, game, *agents, isolation="none"):
    return terminal("run", game, *agents, "--plugins", "class", "--isolation", isolation)


@both_seats
def test_resigning_is_a_loss_and_no_forfeit(terminal, isolation):
    hand_in(terminal, "quitter", "return arena.RESIGN")
    done = run(terminal, "tictactoe", "quitter", "random", isolation=isolation)
    assert results_of(terminal, "quitter") == [(None, -1, "loss", 1, "win")] * 2
    assert terminal.sql("SELECT DISTINCT ending FROM matches") == [("resigned",)]
    assert terminal.sql("SELECT * FROM logs") == []
    assert "forfeit" not in done.stdout + done.stderr
    assert terminal.rows("verify") == []


def test_the_others_play_on_after_one_of_three_resigns(terminal):
    hand_in(terminal, "quitter", "return arena.RESIGN")
    run(terminal, "pig:players=3,goal=10", "quitter", "random", "random")
    own = """
        SELECT DISTINCT place, outcome, forfeit FROM results JOIN matches ON id = match_id
        WHERE agent = 'quitter' AND ending = 'resigned'
    """
    assert terminal.sql(own) == [(3, "loss", None)]


def test_analyse_and_check_accept_a_resignation(terminal):
    path = hand_in(terminal, "quitter", "return arena.RESIGN")
    here = "--plugins", path, "--isolation", "none"
    assert terminal.rows("analyse", "tictactoe", "quitter", *here)[0]["move"] == "resign"
    assert not any(row["problem"] for row in terminal.rows("check", path, *here[2:]))


@both_seats
def test_extra_statistics_are_stored_as_json(terminal, isolation):
    body = """
        import numpy as np
        turn.stats.extra["visits"] = {np.int64(1): np.int64(7), (0, 2): np.array([0.5, np.nan])}
        turn.stats.extra["why"] = "é'); DROP TABLE moves"
        return turn.moves[0]
    """
    hand_in(terminal, "talker", body)
    run(terminal, "tictactoe", "talker", "random", isolation=isolation)
    expected = {"visits": {"1": 7, "(0, 2)": [0.5, None]}, "why": "é'); DROP TABLE moves"}
    stored = "SELECT DISTINCT agent, extra FROM moves JOIN results USING (match_id, seat)"
    found = {agent: extra and json.loads(extra) for agent, extra in terminal.sql(stored)}
    assert found == {"talker": expected, "random": None}
    assert expected in [row["extra"] for row in terminal.rows("show", 1)]
    assert "DROP TABLE" in terminal("show", 1).stdout


@pytest.mark.parametrize("extra", ["{'a': 'x' * 20_000}", "'text'", "[1]"])
def test_an_extra_that_cannot_be_stored_is_noted_in_the_log(terminal, extra):
    hand_in(terminal, "talker", f"turn.stats.extra = {extra}; return turn.moves[0]")
    run(terminal, "tictactoe", "talker", "random")
    assert terminal.sql("SELECT DISTINCT extra FROM moves") == [(None,)]
    (note,) = outputs(terminal, "talker")
    assert "stats.extra is not stored" in note
