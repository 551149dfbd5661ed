import pytest

import arena


def test_a_flag_given_twice_keeps_its_last_value_and_says_so(terminal):
    done = terminal("perft", "tictactoe", "--depth", 1, "--depth=2", "--format", "csv")
    assert done.stdout.splitlines()[1].startswith("2,72,")
    assert done.stderr == "warning: --depth takes one value; only the last, '2', is used\n"


def test_a_repeatable_flag_draws_no_warning(terminal):
    folders = [terminal.write(f"{name}/empty.py", "").parent for name in "ab"]
    assert not terminal("games", "--plugins", folders[0], "--plugins", folders[1]).stderr


@pytest.mark.parametrize("command", ["sprt", "tune"])
def test_a_tournament_file_is_sent_to_the_command_that_reads_it(terminal, command):
    complaint = terminal.error(command, "--config", "cup.toml")
    assert f"[{command}]" in complaint and "arena run --config" in complaint


@pytest.mark.parametrize("db", [":memory:", "file::memory:?cache=shared", "sqlite:///arena.db"])
def test_a_database_that_is_no_file_is_refused(terminal, db):
    assert "is a file" in terminal.error("run", "tictactoe", "random", "random", "--db", db)
    assert list(terminal.folder.iterdir()) == []
    with pytest.raises(arena.UsageError, match="temporary folder"):
        arena.Database(db)
