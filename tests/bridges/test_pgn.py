"""PGN, read back by other programs."""

import io
import os
import re
import shutil
import subprocess

import pytest

from tests.results.exported import FEN, export, play_three_tournaments

PGN_EXTRACT = shutil.which("pgn-extract", path=os.pathsep.join([*os.get_exec_path(), "/usr/games"]))


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    return play_three_tournaments(tmp_path_factory.mktemp("export"))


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
