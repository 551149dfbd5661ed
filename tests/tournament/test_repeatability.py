"""Each format gives the same matches from flags or a file, on workers, and after any stop."""

import shutil

import pytest

from tests.submissions import played
from tests.terminal import Terminal

FIELD = "tictactoe greedy random minimax:depth=2 random random --seed 3 --isolation none"
COMMANDS = {
    "swiss": f"run {FIELD} --pairing swiss --rounds 3 --adjudicate-draw 0.1 --draw-moves 2",
    "knockout": f"run {FIELD} --pairing knockout --adjudicate-win 0.5 --win-moves 1",
    "ladder": f"ladder {FIELD} --name league --method nash",
}


@pytest.fixture(scope="module", params=COMMANDS)
def unbroken(request, tmp_path_factory):
    terminal = Terminal(tmp_path_factory.mktemp("unbroken"))
    terminal.words = COMMANDS[request.param].split()
    terminal(*terminal.words)
    return terminal


def test_its_tournament_file_plays_it_again(terminal, unbroken):
    terminal("run", "--config", terminal.write("again.toml", unbroken("config").stdout))
    assert played(terminal, 1) == played(unbroken, 1)
    assert terminal.rows("standings") == unbroken.rows("standings")
    assert "all agree" in terminal("verify").stdout


@pytest.mark.workers
def test_two_workers_play_the_same_matches(terminal, unbroken):
    terminal(*unbroken.words, "--jobs", 2)
    assert played(terminal, 1) == played(unbroken, 1)


def test_it_resumes_to_the_same_matches(terminal, unbroken):
    lost = "number = 5 OR number > 6"
    shutil.copy(unbroken.folder / "arena.db", terminal.folder)
    for table in "moves", "results":
        terminal.sql(f"DELETE FROM {table} WHERE match_id IN (SELECT id FROM matches WHERE {lost})")
    terminal.sql(f"DELETE FROM matches WHERE {lost}")
    terminal.sql("UPDATE tournaments SET status = 'unfinished'")
    terminal("report", "--output", "unfinished.html", "--replays", 0)
    assert "Unfinished" in (terminal.folder / "unfinished.html").read_text(encoding="utf-8")
    terminal("resume")
    assert played(terminal, 1) == played(unbroken, 1)
