"""The manual's examples, run in order, each page in a folder of its own.

A Python block that begins `# name.py` is saved under that name, and any other is run. A forfeit
exits with 0, so the databases that a page leaves are checked as well.
"""

import re
import shlex
import shutil
import subprocess
import sys
from importlib.util import find_spec
from operator import attrgetter
from pathlib import Path

import pytest

from arena import cli

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r'^(?:\$ )?arena ((?:"[^"]*"|[^\n"])*)', re.MULTILINE)
# These need a person, a cluster, an engine or minutes. Their flags are checked, and they are
# exercised by the tests of their own features.
ONLY_PARSED = re.compile(r"^play |^serve|--cluster|dask_jobqueue|uci:|openspiel_mcts|\.pgn")
# These get a smaller budget here, since each would search for seconds.
SMALLER = {
    "review 1": ["--nodes", 2_000],
    "review --tournament 1": ["--nodes", 2_000],
    "explain connect4 --compare": ["--nodes", 20_000],
    "run connect4 random": ["--nodes", 300],
}
BEGIN_WITH_RESULTS = {"report.md"}
# A game of aima-python's shape stands in for that library: its states hold dicts and lists.
AIMA_GAMES = """
    class TicTacToe:
        initial = {"to_move": "X", "left": [1, 2, 3]}
        def to_move(self, state): return state["to_move"]
        def actions(self, state): return state["left"]
        def terminal_test(self, state): return 3 not in state["left"]
        def utility(self, state, player): return -1 if player == state["to_move"] else 1
        def result(self, state, move):
            left = [each for each in state["left"] if each != move]
            return {"to_move": "XO"[state["to_move"] == "X"], "left": left}
"""
NEEDED_PROGRAMS = {"programs.md": "cc"}
NEEDED_EXTRAS = {"bridges.md": "pyspiel", "learning.md": "pettingzoo"}
INTENDED_FAILURES = {"running-a-class.md": {("bob", "crash")}}
FAILURES = """
    SELECT agent, coalesce(forfeit, ending) FROM results JOIN matches ON matches.id = match_id
    WHERE forfeit NOT NULL OR ending = 'error'
"""

NAME = attrgetter("name")


def run_command(terminal, line):
    words = shlex.split(line, comments=True)
    target = words.pop() if ">" in words else None
    words = [word for word in words if word != ">"]
    if ONLY_PARSED.search(line):
        cli.load_command(cli.COMMANDS[words[0]]).make_context(words[0], words[1:])
        return
    done = terminal(*words, *SMALLER.get(" ".join(words[:3]), []))
    assert "failed to load" not in done.stderr
    if target:
        terminal.write(target, done.stdout)


def run_python(terminal, code):
    if named := re.match(r"# (\S+\.py)\n", code):
        terminal.write(named[1], code)
    elif ONLY_PARSED.search(code):
        compile(code, "example", "exec")
    else:
        script = terminal.write("example.py", code)
        done = subprocess.run([sys.executable, script], cwd=terminal.folder, capture_output=True)
        assert done.returncode == 0, done.stderr.decode()


def run_page(terminal, name, text):
    if name in BEGIN_WITH_RESULTS:
        terminal("run", "tictactoe", "random", "greedy", "--isolation", "none")
    if name == "bridges.md":
        terminal.write("games.py", AIMA_GAMES)
    if name in NEEDED_PROGRAMS and not shutil.which(NEEDED_PROGRAMS[name]):
        pytest.skip(f"there is no {NEEDED_PROGRAMS[name]} on PATH")
    if name in NEEDED_EXTRAS and not find_spec(NEEDED_EXTRAS[name]):
        pytest.skip(f"there is no module {NEEDED_EXTRAS[name]}")
    for language, code in BLOCK.findall(text):
        if language == "python":
            run_python(terminal, code)
        elif named := re.match(r"# (\S+\.(?:toml|txt))\n", code):
            terminal.write(named[1], code)
        elif language == "toml" and code.startswith("game ="):
            terminal("run", "--config", terminal.write("cup.toml", code), "--dry-run")
        elif language == "sh":
            for line in COMMAND.findall(code):
                run_command(terminal, line)
    failures = {row for db in terminal.folder.rglob("*.db") for row in terminal.sql(FAILURES, db)}
    assert failures == INTENDED_FAILURES.get(name, set()), "an example forfeited or failed"


@pytest.mark.parametrize(
    "page",
    [
        pytest.param(page, marks=[] if page.name == "README.md" else pytest.mark.slow)
        for page in PAGES
        if re.search(b"```(sh|python)", page.read_bytes())
    ],
    ids=NAME,
)
def test_the_examples_run(terminal, page):
    run_page(terminal, page.name, page.read_text(encoding="utf-8"))


@pytest.mark.parametrize(
    ("page", "right", "complaint"),
    [
        ("README.md", "return turn.moves[0]", "an example forfeited"),
        ("docs/writing-a-game.md", "return state[0] == 0", "FAILED"),
    ],
)
def test_a_broken_example_fails_its_page(terminal, page, right, complaint):
    text = (ROOT / page).read_text(encoding="utf-8")
    with pytest.raises(AssertionError, match=complaint):
        run_page(terminal, page, text.replace(right, "return 1 / 0"))


@pytest.mark.parametrize("page", PAGES, ids=NAME)
def test_the_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#]+)", BLOCK.sub("", page.read_text(encoding="utf-8")))
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_the_manual_has_every_command_and_the_readme_every_page():
    commands = (ROOT / "docs" / "commands.md").read_text(encoding="utf-8")
    assert [name for name in cli.COMMANDS if not re.search(f"`{name}[ `]", commands)] == []
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in readme] == []
