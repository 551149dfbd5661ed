"""A folder with a manifest: how it is found, built, isolated and started from."""

import shutil

import pytest

from arena.api.cache import cache_dir
from arena.scaffold.languages import LANGUAGES
from tests.levels import needs_bubblewrap
from tests.programs.bots import ECHO, submit
from tests.submissions import forfeits, hand_in, outputs

QUICK = "--plugins", "class", "--isolation", "none"


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.slow
def test_each_starter_builds_and_plays(terminal, language):
    tool = (LANGUAGES[language].build or LANGUAGES[language].run).split()[0]
    if not shutil.which(tool):
        pytest.skip(f"there is no {tool} on PATH")
    terminal("new", "agent", "mine", "--language", language, "--game", "connect4")
    isolation = "sandbox" if shutil.which("bwrap") else "process"
    words = "connect4", "mine", "--moves", "4 4", "--plugins", "mine", "--isolation", isolation
    (row,) = terminal.rows("analyse", *words)
    assert row["move"] in list("1234567") and row["nodes"] == 1


def test_it_is_built_once_and_again_after_a_change_but_never_in_its_own_folder(terminal):
    count = terminal.folder / "count"
    folder = submit(terminal, "ann", manifest=f"build = 'echo one>>{count}&& echo done>built'")
    for note in ("a", "a", "b"):
        terminal.write("class/ann/notes.txt", note)
        terminal("run", "rps:rounds=1", "ann", "random", *QUICK)
    first, same, other = terminal.sql("SELECT fingerprint FROM entrants WHERE agent = 'ann'")
    assert first == same != other and count.read_text() == "one\none\n"
    assert not (folder / "built").exists() and forfeits(terminal) == []


def test_a_class_mixes_programs_and_python_and_a_failed_build_stops_nobody(terminal):
    hand_in(terminal, "ann")
    submit(terminal, "bob/unzipped/src", manifest="name = 'Bobs'")
    submit(terminal, "cyd", manifest="build = 'echo fine&& echo bot.c:3: error: oops >&2&& exit 2'")
    done = terminal("run", "rps:rounds=1", "--all", *QUICK)
    assert "cyd failed to load: its build exited with status 2: bot.c:3: error: oops" in done.stderr
    assert terminal.sql("SELECT agent FROM entrants ORDER BY id") == [("ann",), ("Bobs",)]
    assert forfeits(terminal) == []


def test_its_manifest_declares_typed_options(terminal):
    folder = submit(terminal, "ann", each=ECHO, manifest="[options]\nc = 1.5\nweights = [1, 2]")
    terminal("run", "rps:rounds=1", "ann:c=2", "random", "--plugins", folder, *QUICK[2:])
    assert {"option\tc\t2", "option\tweights\t1\t2"} <= outputs(terminal, "ann:c=2")
    assert "write a number" in terminal.error("run", "rps", "ann:c=x", "random", *QUICK)


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ('name = "a"', "run in arena-program.toml is missing"),
        ('command = "./bot"', "has no key 'command'"),
        ('run = "sh"\nbulid = "make"', "did you mean 'build'?"),
        ("run = ./bot", "can't read arena-program.toml"),
        ('run = ["./bot"]', 'write run = "./bot"'),
        ('run = "./bot"', "there is no program './bot'"),
        ('run = "sh"\nname = "a:b"', "can't be a name"),
        ('run = "sh"\n[options]\nclass = 1', "options in arena-program.toml can't be"),
    ],
)
def test_a_wrong_manifest_is_a_load_error_with_its_cause(terminal, text, complaint):
    terminal.write("class/ann/arena-program.toml", text)
    assert complaint in terminal.rows("plugins", "--plugins", "class")[-1]["error"]


def test_two_programs_in_one_submission_are_refused(terminal):
    submit(terminal, "ann/new")
    submit(terminal, "ann/old")
    assert "holds both new/" in terminal.rows("plugins", "--plugins", "class")[-1]["error"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_manifest_may_be_saved_as_windows_saves_it(terminal, encoding):
    manifest = submit(terminal, "ann", manifest="name = 'zoë'\n") / "arena-program.toml"
    manifest.write_bytes(manifest.read_text("utf-8").replace("\n", "\r\n").encode(encoding))
    assert terminal.rows("plugins", "--plugins", "class")[-1]["agents"] == ["zoë"]


@needs_bubblewrap
def test_the_sandbox_hides_others_files_from_a_build_and_from_the_program(terminal):
    secret, mark = terminal.write("secret.txt", "42"), terminal.folder / "mark"
    submit(terminal, "ann")
    look = f"""
        import os
        builds = os.listdir("{cache_dir()}/private/programs")
        print(repr(open("stolen").read()), len(builds), os.access(".", os.W_OK), file=sys.stderr)
        say("ready")
    """
    build = f"build = 'cat {secret} ../*/bot.py | grep -c ^[i4] > stolen; touch {mark}; true'"
    submit(terminal, "bob", start=look, manifest=build)
    terminal("run", "rps:rounds=1", "ann", "bob", "--plugins", "class", "--isolation", "sandbox")
    assert outputs(terminal, "bob") == {"'1\\n' 1 False"}
    assert not mark.exists()
