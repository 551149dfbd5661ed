"""One match in this process, and what a notebook is given to show."""

import json

import pytest
from bs4 import BeautifulSoup

import arena
from arena.results.tables import Rows
from tests.waiting import wait_until


def first(turn):
    print("at", len(turn.history))
    return turn.moves[0]


def test_a_match_is_played_from_the_start_and_not_stored(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    match = arena.play_match("tictactoe", [first, first])
    assert (match.moves, match.payoffs) == (list("1234567"), [1, -1])
    assert (match.agents, match.game.is_over(match.state)) == (["first", "first#2"], True)
    assert "at 6" in capsys.readouterr().out and not list(tmp_path.iterdir())


def test_a_matchs_seed_plays_it_again():
    match = arena.play_match("pig:goal=20", ["random", "random"])
    assert (
        arena.play_match("pig:goal=20", ["random", "random"], seed=match.seed).moves == match.moves
    )


def test_a_forfeit_is_a_warning_with_its_traceback(caplog):
    match = arena.play_match("tictactoe", ["random", lambda turn: 1 / 0], moves="5 1 2")
    assert (match.forfeits, match.moves) == ([None, "crash"], ["5", "1", "2"])
    assert "lambda forfeited: ZeroDivisionError" in caplog.text and "1 / 0" in caplog.text


def test_a_match_takes_one_agent_a_seat():
    with pytest.raises(arena.UsageError, match="takes 2 of the agents"):
        arena.play_match("tictactoe", ["random"] * 3)


def test_the_replay_steps_through_the_match(browser, tmp_path):
    named = arena.Entrant(first, name='<b>&"x')
    page = tmp_path / "cell.html"
    cell = arena.play_match("tictactoe", [named, first])._repr_html_()
    page.write_text(f'<meta charset="utf-8"><link rel="icon" href="data:,">{cell}', "utf-8")
    driver = browser.driver
    driver.get(page.as_uri())
    driver.switch_to.frame(0)
    try:
        wait_until(lambda: driver.find_element("id", "seats").text)
        driver.find_element("id", "back").click()
        assert driver.find_element("id", "thought").text.startswith("6. first plays 6")
        assert '<b>&"x win' in driver.find_element("id", "seats").text
    finally:
        driver.switch_to.default_content()


def test_rows_are_still_a_list_of_dicts_and_their_text_stays_text():
    rows = Rows([{"agent": "<script>$x$", "elo": 123.4, "los": None}])
    assert json.loads(json.dumps(rows)) == rows == list(rows)
    table = BeautifulSoup(rows._repr_html_(), "html.parser")
    assert [cell.text for cell in table(["th", "td"])] == ["agent", "elo", "<script>$x$", "123"]


def test_a_pictures_text_and_colours_stay_text():
    shape = arena.Shape("up", fill='"><script>', text="<script>")
    assert "<script" not in arena.Picture(1, 1, (shape,))._repr_svg_()


def test_the_charts_name_their_agents(terminal):
    terminal("run", "tictactoe", "alphabeta:depth=2", "random", "--isolation", "none")
    figures = arena.charts(db=terminal.folder / "arena.db")
    assert list(figures) == ["depth", "nodes", "strength"]
    (line,) = figures["depth"].axes[0].lines
    assert (line.get_label(), max(line.get_ydata())) == ("alphabeta:depth=2", 2)
