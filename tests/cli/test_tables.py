import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from arena.cli.tables import table


@pytest.fixture
def screen(monkeypatch):
    def resize(width):
        monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
        monkeypatch.setenv("COLUMNS", str(width))

    return resize


def test_text_stays_text_and_numbers_go_to_the_right():
    rows = [{"agent": "[red]a[/] :smile:", "n": 5}, {"agent": "李雷\x1b", "n": 1234}]
    assert table(rows).split("\n") == [
        "agent                 n",
        "-----------------  ----",
        "[red]a[/] :smile:     5",
        "李雷\\x1b           1234",
    ]


def test_a_pipe_gets_whole_lines(monkeypatch):
    monkeypatch.setenv("COLUMNS", "20")
    rows = [{"why": ""}, {"why": "word " * 500 + "end"}, {"why": ""}]
    assert table(rows).split("\n")[2:] == [row["why"] for row in rows]


def test_a_label_wraps_between_its_options(screen):
    screen(24)
    lines = table([{"agent": "alphabeta:depth=4,table=true", "n": 100}]).split("\n")
    assert lines[2:] == ["alphabeta:depth=4,  100", "table=true"]


@given(st.text("ab,: 李", max_size=90), st.integers(0, 10**15), st.integers(1, 80))
def test_a_terminal_loses_no_text_and_splits_no_number(screen, text, count, width):
    screen(width)
    lines = table([{"n": count, "text": text}]).split("\n")
    assert lines[2].split()[0] == str(count)
    assert "".join("".join(lines[2:]).split()) == str(count) + text.replace(" ", "")
    assert all(line == line.rstrip() for line in lines)
    assert all(len(line) + line.count("李") <= max(width, 26) for line in lines)


def test_headings_stay_whole_in_a_narrow_terminal(screen):
    screen(20)
    lines = table([{"agents, by seat": "random v greedy v pvs", "why": "a b c d e f g h"}])
    assert lines.split("\n")[0] == "agents, by seat  why"
