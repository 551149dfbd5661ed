"""Exports, read back by other programs."""

import csv
import io
import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

import arena
from tests.terminal import Terminal

pytestmark = pytest.mark.xdist_group("export")

NAMES = ['=HYPERLINK("x")', "-2+3", "@é \\ {a}"]
FEN = "4k3/P7/8/8/8/8/8/R3K2R b KQ - 0 30"
CRASH = "import arena\nclass Crash(arena.Agent):\n    def choose(self, turn): 1 / 0"
PGN_EXTRACT = shutil.which("pgn-extract", path=os.pathsep.join([*os.get_exec_path(), "/usr/games"]))


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    """Three tournaments: tic-tac-toe, chess with a forfeit, and chess from a position."""
    terminal = Terminal(tmp_path_factory.mktemp("export"))
    agents = [arena.Entrant("greedy", name=name) for name in NAMES]
    terms = {"seed": 1, "isolation": "none", "limits": arena.Limits(nodes=200)}
    terms |= {"plugins": [terminal.write("crash.py", CRASH)]}
    for plan in (
        arena.Plan("tictactoe", [arena.Entrant("random", name=n) for n in NAMES], **terms),
        arena.Plan("chess", [*agents[::2], "alphabeta", "crash"], name='the "open"', **terms),
        arena.Plan("chess", agents[:2], openings=[FEN], max_plies=9, **terms),
    ):
        arena.run(plan, db=terminal.folder / "arena.db", jobs=1)
    return terminal


def export(terminal, *words):
    return terminal("export", *words, "--db", "arena.db").stdout


def read_games(text):
    pgn, stream = pytest.importorskip("chess.pgn"), io.StringIO(text)
    return list(iter(lambda: pgn.read_game(stream), None))


def test_python_chess_reads_back_every_chess_match_with_its_players_and_result(played):
    pytest.importorskip("chess")
    games = read_games(export(played, "--format", "pgn"))
    assert len(games) == 12 + 2
    for game in games:
        match = f"match_id = {game.headers['ArenaMatch']}"
        moves = played.sql(f"SELECT move FROM moves WHERE {match} ORDER BY ply")
        (white, payoff), (black, _) = played.sql(f"SELECT agent, payoff FROM results WHERE {match}")
        assert not game.errors and [(move.uci(),) for move in game.mainline_moves()] == moves
        assert (game.headers["White"], game.headers["Black"]) == (white, black)
        assert game.headers["Result"] == {1: "1-0", 0: "1/2-1/2", -1: "0-1"}[payoff]
    assert {game.headers["Termination"] for game in games} == {
        "normal",
        "abandoned",
        "adjudication",
    }
    assert (games[0].headers["Event"], games[-1].headers["FEN"]) == ('the "open"', FEN)


def test_a_moves_comment_holds_its_value_depth_and_time(played):
    pytest.importorskip("chess")
    game = read_games(export(played, "2", "--format", "pgn"))[0]
    comments = re.findall(r"\{ (.*?) \}", str(game).partition("\n\n")[2])
    match = game.headers["ArenaMatch"]
    stored = played.sql(f"SELECT value, depth, seconds FROM moves WHERE match_id = {match}")
    assert comments[:4] == ["book"] * 4
    for comment, figures in zip(comments[4:], stored[4:], strict=True):
        said = dict(word.rstrip("s").split("=") for word in comment.split())
        read = [float(said[key]) for key in ("value", "depth", "time")]
        assert read == pytest.approx(figures, abs=0.0006)


@pytest.mark.skipif(PGN_EXTRACT is None, reason="pgn-extract is not installed")
def test_pgn_extract_has_no_complaint(played):
    pytest.importorskip("chess")
    export(played, "--output", "games.pgn")
    command = [PGN_EXTRACT, "-s", played.folder / "games.pgn"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, done.stderr, done.stdout.count("[Event ")) == (0, "", 14)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["1", "--format", "pgn"], "pgn is for chess, and not for tictactoe"),
        (["--format", "png"], "did you mean 'pgn'?"),
        (["--format", "pgn", "--table", "moves"], "drop --table"),
    ],
)
def test_a_refused_export_leaves_the_old_file(played, words, message):
    old = played.write("old.txt", "precious")
    assert message in played.error("export", *words, "--db", "arena.db", "--output", old)
    assert old.read_text() == "precious"


def test_in_csv_a_formula_stays_text_and_a_negative_number_stays_a_number(played):
    rows = list(csv.DictReader(io.StringIO(export(played, "1"))))
    assert {row["agent"] for row in rows} == {f"'{name}" for name in NAMES}
    assert "-1.0" in {row["payoff"] for row in rows}


@pytest.mark.parametrize(
    "table", ["tournaments", "entrants", "matches", "results", "moves", "logs"]
)
def test_csv_and_json_lines_hold_every_row_of_every_table(played, table):
    [(count,)] = played.sql(f"SELECT count(*) FROM {table}")
    lines = export(played, "--table", table, "--format", "jsonl").splitlines()
    rows = list(csv.DictReader(io.StringIO(export(played, "--table", table))))
    assert len(lines) == len(rows) == count > 0
    assert list(json.loads(lines[0])) == list(rows[0])


def test_json_lines_keep_names_exactly(played):
    lines = export(played, "1", "--format", "jsonl").splitlines()
    assert {json.loads(line)["agent"] for line in lines} == set(NAMES)


def test_the_manuals_three_lines_open_the_database_in_pandas(played, monkeypatch):
    pytest.importorskip("pandas")
    manual = (Path(__file__).parents[2] / "docs/bridges.md").read_text()
    [code] = re.findall(r"```python\n(import sqlite3.*?)```", manual, re.DOTALL)
    monkeypatch.chdir(played.folder)
    exec(code, names := {})
    assert [(len(names["moves"]),)] == played.sql("SELECT count(*) FROM moves")
    assert len(code.splitlines()) == 3
