import gzip
import json
import re
import sys
from pathlib import Path

import pytest
from bs4 import BeautifulSoup

import arena
from arena.report import page
from arena.report.page import render_report
from arena_games.tictactoe import TicTacToe
from tests.report.invented import invent

FRAGILE = """
    import arena

    class Fragile(arena.Game):
        def start(self): return 0
        def to_move(self, state): return 0
        def moves(self, state): return [1]
        def play(self, state, move): return open(__file__ + ".rules")
        def is_over(self, state): return False
        def payoffs(self, state): return 0, 0
"""


def data_of(html):
    return json.loads(re.search(r'id="data">(.*?)</script>', html)[1])


def replayed(html):
    return [replay["match"][0] for replay in data_of(html)["replays"]]


def test_the_page_gives_reasons_but_no_folder_and_no_private_output(cup):
    html = (cup.folder / "cup.html").read_text(encoding="utf-8")
    [(stored,), *_] = cup.sql("SELECT traceback FROM logs WHERE traceback NOT NULL")
    assert str(cup.folder) in stored
    assert "clumsy.py.weights" in html and "looking for my weights" in html
    for private in (cup.folder.name, "the class", sys.prefix, "my secret plan"):
        assert private not in html


def test_the_page_keeps_the_seed_to_itself(terminal):
    seed = str(2**100 + 7)
    terminal("run", "kuhn", "random", "random", "--seed", seed, "--jobs", 1, "--isolation", "none")
    assert seed not in render_report(db=terminal.folder / "arena.db")


def test_the_call_returns_what_the_command_writes(cup):
    written = (cup.folder / "cup.html").read_text(encoding="utf-8")
    assert render_report(1, db=cup.folder / "arena.db") == written


def test_replays_stop_at_the_size_limit_and_the_page_says_which_it_has(terminal, monkeypatch):
    invent(db := terminal.folder / "arena.db", TicTacToe(), 10, rounds=10)
    monkeypatch.setattr(page, "MAX_BYTES", 200_000)
    html = render_report(db=db)
    chosen = replayed(html)
    assert 198_000 < len(html.encode()) < 201_000
    assert f"embedded for {len(chosen)} of 900 matches" in html
    assert len(data_of(html)["matches"]) == 900
    assert [(chosen[0],)] == terminal.sql(
        "SELECT min(match_id) FROM results WHERE forfeit NOT NULL"
    )
    seen = f"SELECT count(DISTINCT agent) FROM results WHERE match_id IN {tuple(chosen[:11])}"
    assert terminal.sql(seen) == [(10,)]


def test_no_replays_keeps_every_move_off_the_page(cup):
    html = render_report(db=cup.folder / "arena.db", replays=0)
    assert replayed(html) == [] and "No replays are embedded" in html
    assert 'href="#match-' not in html and "Traceback (most" not in html


def test_a_failed_game_is_told_of_and_a_missing_plugin_is_named_only_in_the_terminal(terminal):
    plugin = terminal.write("private/fragile.py", FRAGILE)
    how = "--plugins", plugin, "--jobs", 1, "--isolation", "none"
    terminal("run", "fragile", "random", "random", *how, status=1)
    done = terminal("report", "--output", "page.html")
    html = (terminal.folder / "page.html").read_text(encoding="utf-8")
    assert f"add --plugins {plugin}" in done.stderr
    assert "<b>The game failed</b> in 2 of the matches" in html and "private" not in html


def test_bad_usage_is_one_line_and_loses_nothing(cup):
    before = (cup.folder / "cup.html").read_bytes()
    assert "--output" in cup.error("report")
    assert "there is no tournament" in cup.error("report", "9", "--output", "cup.html")
    assert "replays can't be -1" in cup.error("report", "--output", "cup.html", "--replays", -1)
    assert "did you mean 'random'" in cup.error("report", "-o", "cup.html", "--anchor", "randum")
    assert "is a database" in cup.error("report", "--output", "arena.db")
    assert "can't write" in cup.error("report", "--output", "nowhere/cup.html", status=1)
    assert (cup.folder / "cup.html").read_bytes() == before


@pytest.mark.parametrize(("command", "name"), [("report", "mine.py"), ("export", "cup.TOML")])
def test_no_output_replaces_a_source_file(cup, command, name):
    cup.write(name, "# A week's work.")
    assert "is a source file" in cup.error(command, "--format", "csv", "--output", name)
    assert (cup.folder / name).read_text(encoding="utf-8") == "# A week's work."


def test_a_page_under_another_formats_name_is_warned_of(cup):
    assert "is a web page" in cup("report", "--output", "cup.pdf", "--replays", 0).stderr


def test_groups_that_never_met_and_versions_of_one_agent_are_told_apart(terminal):
    invent(terminal.folder / "arena.db", TicTacToe(), 4)
    for table in ("results", "moves"):  # Leave 0 against 1, and 2 against 3.
        terminal.sql(f"DELETE FROM {table} WHERE match_id BETWEEN 3 AND 10")
    terminal.sql("DELETE FROM matches WHERE id BETWEEN 3 AND 10")
    terminal.sql(
        "INSERT INTO entrants SELECT 9, tournament_id, agent, name, plugin, options, 'abcdef12', "
        "limits, files FROM entrants WHERE id = 1"
    )
    terminal.sql("UPDATE results SET entrant_id = 9 WHERE entrant_id = 1 AND match_id = 2")
    html = render_report(db=terminal.folder / "arena.db")
    assert "different groups never met" in html
    assert html.count("student_000</a> <small>@") == 2 and "@abcdef1<" in html
    assert sorted(data_of(html)["agents"]) == [f"student_00{agent}" for agent in range(4)]


def test_each_reason_for_a_forfeit_is_listed_with_a_replay(terminal):
    invent(db := terminal.folder / "arena.db", TicTacToe(), 10, rounds=5)
    crashes = [match for (match,) in terminal.sql("SELECT match_id FROM logs ORDER BY 1")]
    terminal.sql(f"UPDATE logs SET message = 'ZeroDivisionError' WHERE match_id = {crashes[-1]}")
    section = BeautifulSoup(render_report(db=db, replays=2), "html.parser").select_one("#forfeits")
    assert [" ".join(item.text.split()) for item in section.select("li:has(a)")] == [
        f"Match {crashes[0]}: KeyError: 3 (agent.py, line 7) {len(crashes) - 1} times",
        f"Match {crashes[-1]}: ZeroDivisionError once",
    ]


def test_the_charts_explain_their_terms_and_the_page_says_move_throughout(cup):
    html = BeautifulSoup((cup.folder / "cup.html").read_text(encoding="utf-8"), "html.parser")
    text = html.select_one("main").get_text(" ")
    assert not re.search(r"(?i)\b(ply|plies|seat)\b|estimate of its payoff", text)
    assert "its bar is the 95% interval" in text
    assert [term.text for term in html.select("#search .note b")] == ["Cutoffs", "Branching"]


@pytest.mark.slow
def test_a_database_of_the_first_release_gives_a_report_of_each_tournament(tmp_path):
    packed = Path(__file__).parents[1] / "db" / "releases" / "format_1.db.gz"
    (db := tmp_path / "old.db").write_bytes(gzip.decompress(packed.read_bytes()))
    for row in arena.Database(db).tournaments():
        data = data_of(render_report(row["id"], db=db, replays=2))
        assert len(data["matches"]) == row["matches"]
        assert [bool(each["ending"]) for each in data["replays"]] == [True] * min(2, row["matches"])
