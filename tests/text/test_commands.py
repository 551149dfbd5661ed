"""Windows's rules are tried on every system."""

import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from arena import split_command
from arena.text import commands
from arena.text.commands import join_command


@pytest.fixture
def windows(monkeypatch):
    monkeypatch.setattr(commands, "IS_WINDOWS", True)


@pytest.mark.parametrize(
    ("command", "words"),
    [
        (r'"C:\Program Files\sf.exe" -v', [r"C:\Program Files\sf.exe", "-v"]),
        (r'lc0 --weights="D:\my nets\a.pb"', ["lc0", r"--weights=D:\my nets\a.pb"]),
        (
            r"C:\Users\O'Brien\bot.exe \\server\share",
            [r"C:\Users\O'Brien\bot.exe", r"\\server\share"],
        ),
        ("python 'my bot.py' \"\"", ["python", "my bot.py", ""]),
    ],
)
def test_windows_keeps_backslashes_and_drops_quotes(windows, command, words):
    assert split_command(command) == words


def test_an_open_quotation_is_refused_on_windows_too(windows):
    with pytest.raises(ValueError, match="No closing quotation"):
        split_command('bot "a b')


def test_windows_is_offered_double_quotes_and_only_where_they_are_needed(windows):
    words = ["--db", r"C:\term\a.db", "--moves", "4 4 3", "R&D.db"]
    assert join_command(words) == r'--db C:\term\a.db --moves "4 4 3" "R&D.db"'


@given(words=st.lists(st.text("ab \\'\"&é")))
def test_what_is_joined_for_windows_splits_into_the_same_words(windows, words):
    assert split_command(join_command(words)) == words


def test_this_systems_shell_reads_a_suggested_command_as_it_was_meant():
    words = ["4 4 3", "R&D (old).db", "O'Brien", r"a\b", "x=1,y=2", ""]
    command = join_command([sys.executable, "-S", "-c", "import sys; print(sys.argv[1:])", *words])
    assert subprocess.check_output(command, shell=True, text=True).strip() == repr(words)
