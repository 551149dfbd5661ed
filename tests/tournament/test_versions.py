"""A version is all that decides play, and no match is stored under another's."""

import gzip
import hashlib
import shelve
import sqlite3
import textwrap
from contextlib import closing
from pathlib import Path

import pytest

import arena
from arena.discovery.version import Version
from arena.tournament.playing import Run
from tests.cells import run_cell
from tests.levels import needs_bubblewrap, not_on_windows
from tests.submissions import agent, forfeits, hand_in

RUN = ["run", "tictactoe", "ann", "random", "--plugins", "class", "--isolation", "none"]
LADDER = ["ladder", *RUN[1:-2], "--name", "league", "--rounds", 1]
LEARNS = "q = open('q.txt').read(); open('q.txt', 'w').write(q + 'x')"


def versions(terminal, name="ann"):
    found = terminal.sql(f"SELECT fingerprint FROM entrants WHERE name = '{name}' ORDER BY id")
    return [fingerprint for (fingerprint,) in found]


def unfinish(terminal):
    for table, key in (
        ("logs", "match_id"),
        ("moves", "match_id"),
        ("results", "match_id"),
        ("matches", "id"),
    ):
        terminal.sql(f"DELETE FROM {table} WHERE {key} = (SELECT max(id) FROM matches)")
    terminal.sql("UPDATE tournaments SET status = 'unfinished'")


def test_a_submission_without_data_keeps_the_first_releases_fingerprint(terminal):
    code = hand_in(terminal, "ann").read_text().encode()
    terminal(*RUN)
    assert versions(terminal) == [hashlib.sha256(hashlib.sha256(code).digest()).hexdigest()[:12]]


@pytest.mark.parametrize(
    ("code", "data", "option"),
    [
        ("class/ann/agent.py", "class/ann/deep/model.bin", ""),
        ("class/ann.py", "class/weights.txt", ""),
        ("class/ann.py", "class/ann.json", ""),
        ("class/ann.py", "class/net_0.npy", ""),
        ("class/ann.py", "elsewhere/table.csv", ":table=elsewhere/table.csv"),
    ],
)
def test_replaced_data_is_a_new_version_and_stops_a_resume(terminal, code, data, option):
    extra = "def __init__(self, table='weights.txt', end='.json', net='net_{seat}.npy'): pass"
    terminal.write(code, agent("ann", extra=extra))
    words = [f"ann{option}" if word == "ann" else word for word in RUN]
    for contents in ("old", "new", "old"):
        terminal.write(data, contents)
        terminal(*words)
    old, new, again = versions(terminal)
    assert old == again != new
    unfinish(terminal)
    terminal.write(data, "newer")
    assert f"{Path(data).name} of ann" in terminal.error("resume", status=1)


@pytest.mark.parametrize("level", ["none", "process"])
def test_what_an_agent_writes_lands_in_its_folder_and_stops_nothing(terminal, level):
    extra = """
        def finish(self, payoffs):
            open("diary.txt", "a").write("x")
            subprocess.run("echo x >> by_shell.txt", shell=True)
            learnt = open("learnt.txt").read() + "x"
            open("draft", "w").write(learnt); os.replace("draft", "learnt.txt")
    """
    terminal.write("class/ann/agent.py", agent("ann", extra=extra))
    learnt = terminal.write("class/ann/learnt.txt", "")
    terminal(*RUN[:-1], level)
    unfinish(terminal)
    terminal("resume")
    assert learnt.read_text() == learnt.with_name("diary.txt").read_text() == "xxx"
    assert len(versions(terminal)) == 1
    learnt.write_text("")
    terminal(*RUN[:-1], level)  # Its diaries decide nothing, but what it has learnt does.
    terminal(*RUN[:-1], level)
    first, with_diaries, after_learning = versions(terminal)
    assert first == with_diaries != after_learning


@pytest.mark.parametrize(
    "command",
    [
        "echo '#' >> agent.py",
        "echo 2 > weights.txt",
        pytest.param(
            "mv ../../class ../../moved",
            marks=not_on_windows("way to move a folder that is in use"),
        ),
    ],
)
def test_a_change_during_a_run_stops_it_and_nobody_forfeits(terminal, command):
    """The shell stands for a person, since only what an agent writes itself is its own."""
    extra = f"def finish(self, payoffs): subprocess.run({command!r}, shell=True)"
    terminal.write("class/ann/agent.py", agent("ann", extra=extra))
    terminal.write("class/ann/weights.txt", "1")
    message = terminal.error(*RUN[:-1], "process", "--rounds", "2", status=1)
    assert "of ann has changed or moved during the run" in message and "arena resume 1" in message
    assert (terminal.sql("SELECT * FROM matches"), forfeits(terminal)) == ([], [])


@pytest.mark.parametrize(("mode", "is_handed_in"), [("r+", True), ("r", False)])
def test_a_change_that_may_be_the_agents_own_is_warned_of(terminal, mode, is_handed_in):
    extra = f"""
        def finish(self, payoffs):
            subprocess.run("echo 2 > weights.txt", shell=True)
            open("weights.txt", {mode!r}).read()
    """
    terminal.write("class/ann/agent.py", agent("ann", extra=extra))
    if is_handed_in:
        terminal.write("class/ann/weights.txt", "1")
    assert "weights.txt of ann has changed during the run" in terminal(*RUN).stderr
    assert "has changed" not in terminal(*RUN).stderr
    assert len(set(versions(terminal))) == 2


def test_a_file_that_appears_beside_a_single_file_that_reads_it_is_warned_of(terminal):
    extra = "def finish(self, _): subprocess.run('echo 1 > w.txt', shell=True); open('w.txt')"
    hand_in(terminal, "ann", extra=extra)
    assert "w.txt of ann has changed during the run" in terminal(*RUN).stderr


def test_a_ladder_tells_what_an_agent_has_saved_from_a_resubmitted_file(terminal):
    extra = f"def finish(self, _): {LEARNS}"
    terminal.write("class/ann/agent.py", agent("ann", extra=extra))
    counts = []
    for handed_in in ("old", None, "old", "new"):
        if handed_in:
            terminal.write("class/ann/q.txt", handed_in)
        terminal(*RUN, "--db", "friendly.db")
        terminal("ladder", *RUN[1:], "--name", "league", "--rounds", 1)
        counts.append(len(terminal.sql("SELECT * FROM matches")))
    assert counts == [2, 2, 2, 4]


def test_what_an_agent_saves_on_import_or_in_a_check_keeps_its_version_and_hides_no_edit(terminal):
    terminal.write("class/ann/agent.py", agent("ann", before=LEARNS))
    counts = []
    for handed_in in ("old", None, "new", None):
        if handed_in:
            terminal.write("class/ann/q.txt", handed_in)
        else:
            terminal("check", "class/ann", "--game", "tictactoe", "--cpu-time", 9)
        terminal(*LADDER)
        counts.append(len(terminal.sql("SELECT * FROM matches")))
    assert counts == [2, 2, 4, 4]


def test_a_file_that_was_replaced_before_the_agent_first_wrote_it_is_a_new_version(terminal):
    extra = f"def finish(self, _):\n    if open('q.txt').read() != 'old': {LEARNS}"
    terminal.write("class/ann/agent.py", agent("ann", extra=extra))
    for handed_in in ("old", "new"):
        terminal.write("class/ann/q.txt", handed_in)
        terminal(*RUN[:-2], "--db", "friendly.db")
        terminal(*LADDER)
    assert len(set(versions(terminal))) == 2


def save_book(path, move):
    path.unlink(missing_ok=True)
    with closing(sqlite3.connect(path)) as book:
        book.executescript(f"CREATE TABLE book (move); INSERT INTO book VALUES ({move})")


@pytest.mark.parametrize(("is_replaced", "count"), [(False, 1), (True, 2)])
def test_after_a_kill_only_a_replaced_database_is_a_new_version(
    terminal, monkeypatch, is_replaced, count
):
    before = "import sqlite3; BOOK = sqlite3.connect('book.db', isolation_level=None)"
    extra = "def finish(self, _): BOOK.execute('INSERT INTO book VALUES (0)')"
    code = terminal.write("class/ann/agent.py", agent("ann", before=before, extra=extra))
    save_book(code.with_name("book.db"), 0)
    with monkeypatch.context() as patch:  # A host that is killed does nothing more.
        patch.setattr(Version, "end_run", lambda _: [])
        terminal(*RUN[:-2])
    unfinish(terminal)
    if is_replaced:
        save_book(code.with_name("book.db"), 1)
    terminal("resume")
    assert len(versions(terminal)) == count


def test_an_agent_that_dies_as_it_saves_keeps_its_version(terminal, monkeypatch):
    monkeypatch.setattr(Version, "end_run", lambda _: [])
    terminal.write("class/ann/agent.py", agent("ann", f"{LEARNS}; os._exit(1)"))
    learnt = terminal.write("class/ann/q.txt", "")
    for _ in range(2):
        terminal(*LADDER)
    assert (learnt.read_text(), len(versions(terminal))) == ("xx", 1)


@pytest.mark.parametrize("uri", ["'file:my%20book.db?mode=rw'", "BOOK.absolute().as_uri()"])
def test_a_database_that_an_agent_opens_by_a_uri_is_its_own(terminal, uri):
    extra = f"""
        def finish(self, _):
            with sqlite3.connect({uri}, uri=True) as book:
                book.execute("INSERT INTO book VALUES (0)")
    """
    before = "import pathlib, sqlite3; BOOK = pathlib.Path('my book.db')"
    code = terminal.write("class/ann/agent.py", agent("ann", before=before, extra=extra))
    save_book(code.with_name("my book.db"), 0)
    terminal(*RUN[:-2])
    assert terminal.sql("SELECT count(*) FROM book", "class/ann/my book.db") == [(3,)]


def test_a_database_that_an_agent_opens_only_to_read_is_not_its_own(terminal):
    extra = """
        def finish(self, _):
            sqlite3.connect("file:book.db?mode=ro", uri=True).close()
            subprocess.run("echo edited >> book.db", shell=True)
    """
    code = terminal.write("class/ann/agent.py", agent("ann", before="import sqlite3", extra=extra))
    save_book(code.with_name("book.db"), 0)
    assert "book.db of ann has changed or moved" in terminal.error(*RUN[:-2], status=1)


SAVING = {
    "a folder swapped": """
        open("model/q.txt").read(); os.mkdir("new"); open("new/q.txt", "w").write(str(time.time()))
        shutil.rmtree("model"); os.rename("new", "model")
    """,
    "a folder put aside": """
        shutil.rmtree("old", ignore_errors=True); os.rename("model", "old"); os.mkdir("model")
    """,
    "a write-ahead log": "BOOK.execute('INSERT INTO book VALUES (0)')",
}


@pytest.mark.parametrize("way", SAVING)
def test_each_way_of_saving_stops_nothing_and_keeps_the_version(terminal, way):
    before = """
        import shutil, sqlite3
        BOOK = sqlite3.connect("book.db", isolation_level=None)
        BOOK.execute("PRAGMA journal_mode = WAL"); BOOK.execute("SELECT * FROM book").fetchall()
    """
    extra = "def finish(self, _):\n" + textwrap.indent(textwrap.dedent(SAVING[way]), "    ")
    code = terminal.write("class/ann/agent.py", agent("ann", before=before, extra=extra))
    terminal.write("class/ann/model/q.txt", "")
    save_book(code.with_name("book.db"), 0)
    for rounds in (1, 2):
        assert "failed" not in terminal(*LADDER[:-1], rounds).stderr
    assert (len(set(versions(terminal))), len(terminal.sql("SELECT * FROM matches"))) == (1, 4)


def test_removing_a_folder_does_not_claim_a_namesake_of_its_file(terminal):
    extra = """
        def finish(self, _):
            os.mkdir("scratch"); open("scratch/q.txt", "w").close(); shutil.rmtree("scratch")
            subprocess.run("echo edited > q.txt", shell=True)
    """
    terminal.write("class/ann/agent.py", agent("ann", before="import shutil", extra=extra))
    terminal.write("class/ann/q.txt", "")
    assert "q.txt of ann has changed or moved" in terminal.error(*RUN, status=1)


def test_a_single_files_shelf_is_part_of_its_version(terminal):
    hand_in(terminal, "ann", before="import shelve; TABLE = 'table'")
    for contents in ("old", "new"):
        with shelve.open(str(terminal.folder / "class" / "table")) as shelf:
            shelf["key"] = contents
        terminal(*RUN)
    assert len(set(versions(terminal))) == 2


def test_a_file_that_an_object_made_is_not_hidden_by_the_object_beside_it(terminal, monkeypatch):
    monkeypatch.chdir(terminal.folder)
    cell = run_cell("""
        import arena, os
        class Ann(arena.Agent):
            def choose(self, turn): return turn.moves[0]
            def finish(self, _):
                q = open("q.txt").read() if os.path.exists("q.txt") else ""
                open("q.txt", "w").write(q + "x")
        def bob(turn): return turn.moves[-1]
    """)
    counts = []
    for handed_in in (None, None, "new"):
        if handed_in:
            terminal.write("q.txt", handed_in)
        entrants = [cell["bob"], cell["Ann"]]
        arena.run(arena.Plan("tictactoe", entrants, ladder=True, name="league", rounds=1))
        counts.append(len(terminal.sql("SELECT * FROM matches")))
    assert counts == [2, 2, 4]


def test_a_name_that_is_all_blank_takes_no_neighbour_for_data(terminal):
    hand_in(terminal, "ann", before="SAVED = '{name}.json'")
    for contents in ("old", "new"):
        terminal.write("class/bob.json", contents)
        terminal(*RUN)
    assert len(set(versions(terminal))) == 1


@needs_bubblewrap
def test_in_the_sandbox_a_new_data_file_stops_the_run(terminal, monkeypatch):
    terminal.write("class/ann/agent.py", agent("ann"))
    play = Run.play

    def add_a_book_and_play(*arguments, **options):
        terminal.write("class/ann/book.txt", "")
        play(*arguments, **options)

    monkeypatch.setattr(Run, "play", add_a_book_and_play)
    assert "book.txt of ann has changed" in terminal.error(*RUN[:-1], "sandbox", status=1)


@not_on_windows("scripts with a #! line")
def test_a_rebuilt_engine_on_the_path_is_a_new_version(terminal, monkeypatch):
    pytest.importorskip("chess")
    monkeypatch.setenv("PATH", str(terminal.folder / "bin"))
    for build in ("1", "2"):
        terminal.write("bin/engine", f"#!/bin/sh\nexit {build}").chmod(0o755)
        terminal("run", "chess", "uci:command=engine", "random", "--isolation", "none")
    assert len(set(versions(terminal, "uci"))) == 2


def test_a_tournament_that_the_first_release_left_unfinished_resumes_as_it_is(terminal):
    release = Path(__file__).parents[1] / "db" / "releases" / "format_1.db.gz"
    (terminal.folder / "arena.db").write_bytes(gzip.decompress(release.read_bytes()))
    terminal("resume", "unfinished")
    assert len(terminal.rows("history", "--tournament", "unfinished")) == 2


def test_there_a_drop_in_is_judged_by_its_code_alone(terminal):
    code = terminal.write("class/ann/agent.py", agent("ann"))
    terminal(*RUN)
    terminal.sql("UPDATE entrants SET files = NULL")
    terminal.write("class/ann/weights.txt", "The first release did not hash this.")
    unfinish(terminal)
    terminal("resume")
    assert len(versions(terminal)) == 1
    unfinish(terminal)
    code.write_text(agent("ann", "return turn.moves[-1]"))
    assert "the code of ann has changed" in terminal.error("resume", status=1)


@pytest.mark.parametrize(("option", "count"), [("debug_log_file", 1), ("catalog", 2)])
def test_the_file_of_an_option_for_a_log_is_no_part_of_the_version(terminal, option, count):
    hand_in(terminal, "ann", extra=f"def __init__(self, {option}=''): pass")
    for contents in ("old", "new"):
        terminal.write("notes.txt", contents)
        terminal(*(f"ann:{option}=notes.txt" if word == "ann" else word for word in RUN))
    assert len(set(versions(terminal))) == count
