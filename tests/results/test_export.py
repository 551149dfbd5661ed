"""Tables as CSV and JSON Lines, and the database in pandas."""

import csv
import io
import json
import re
from pathlib import Path

import pytest

from tests.results.exported import NAMES, export, play_three_tournaments


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    return play_three_tournaments(tmp_path_factory.mktemp("export"))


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
    manual = (Path(__file__).parents[2] / "docs/bridges.md").read_text("utf-8")
    [code] = re.findall(r"```python\n(import sqlite3.*?)```", manual, re.DOTALL)
    monkeypatch.chdir(played.folder)
    exec(code, names := {})
    assert [(len(names["moves"]),)] == played.sql("SELECT count(*) FROM moves")
    assert len(code.splitlines()) == 3


@pytest.mark.parametrize(
    ("words", "is_warned"),
    [("a.xlsx", True), ("a.csv.gz", True), ("a.CSV", False), ("a.txt --format csv", False)],
)
def test_a_suffix_that_promises_another_format_draws_a_warning(played, words, is_warned):
    done = played("export", "--db", "arena.db", "--output", *words.split())
    assert ("is plain CSV" in done.stderr) == is_warned
    assert (played.folder / words.split()[0]).read_bytes().startswith(b"tournament_id,")
