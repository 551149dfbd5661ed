"""Each query is judged by plain Python over the raw tables."""

import csv
import io
import statistics
from collections import defaultdict
from itertools import product

import numpy as np
import pytest

import arena
from tests.submissions import agent
from tests.terminal import Terminal

ODD = "=1+1'); DROP TABLE moves; --<b>"


@pytest.fixture(scope="module")
def season(tmp_path_factory):
    terminal = Terminal(tmp_path_factory.mktemp("season"))
    terminal.write("odd.py", agent(ODD, "return 0"))
    words = ["--isolation", "none", "--seed", "1", "--rounds", "3", "--nodes", "300"]
    terminal("run", "kuhn", "random", "ismcts", *words, "--name", "cards")
    for table in ("matches", "results"):
        terminal.sql(f"UPDATE {table} SET started_at = '2020-02-02' || substr(started_at, 11)")
    agents = ["random", "alphabeta", "alphabeta:depth=1", ODD]
    terminal("run", "tictactoe", *agents, *words, "--plugins", "odd.py")
    return terminal


def test_history_agrees_with_a_scan_for_every_mix_of_filters(season):
    seats = defaultdict(list)
    for match, *seat in season.sql("SELECT match_id, agent, outcome, forfeit FROM results"):
        seats[match].append((seat[0].partition(":")[0], seat[1], seat[2] and "forfeit"))
    newest = season.sql("SELECT id, tournament_id FROM matches ORDER BY started_at DESC, id DESC")
    database = arena.Database(season.folder / "arena.db")
    filters = (
        [None, "random", "alphabeta"],
        [None, "alphabeta", ODD],
        [None, "win", "draw", "forfeit"],
    )
    places = [({}, {1, 2}), ({"game": "kuhn"}, {1}), ({"tournament": "cards"}, {1})]
    places += [({"since": "7d"}, {2}), ({"until": "2020-02-02"}, {1})]
    for who, opponent, outcome, (place, tournaments) in product(*filters, places):
        expected = [
            match
            for match, tournament in newest
            if tournament in tournaments
            and any(
                who in (None, own[0])
                and opponent in (None, other[0])
                and outcome in (None, *own[1:])
                for own, other in (seats[match], seats[match][::-1])
            )
        ]
        rows = database.history(agent=who, opponent=opponent, outcome=outcome, limit=7, **place)
        assert [row["match"] for row in rows] == expected[:7]


def test_stats_are_the_means_and_ratios_of_the_stored_moves(season):
    moves = season.sql(
        "SELECT nodes, leaves, cutoffs, depth, seconds FROM moves "
        "JOIN results USING (match_id, seat) WHERE agent = 'alphabeta'"
    )
    nodes, leaves, cutoffs, _, seconds = map(sum, zip(*moves, strict=True))
    [row] = [row for row in season.rows("stats") if row["agent"] == "alphabeta"]
    assert row["nodes"] == pytest.approx(nodes / len(moves))
    assert row["nodes_per_second"] == pytest.approx(nodes / seconds)
    assert row["cutoff_rate"] == pytest.approx(cutoffs / (nodes - leaves))
    assert row["branching_factor"] == pytest.approx(
        statistics.mean(m[0] ** (1 / m[3]) for m in moves)
    )
    phases = [row for row in season.rows("stats", "--by", "phase") if row["agent"] == "alphabeta"]
    assert [row["phase"] for row in phases] == ["opening", "middle", "end"]
    assert sum(row["moves"] for row in phases) == len(moves)


@pytest.mark.parametrize(
    "words",
    ["tournaments", "history", "standings", "stats", "show 8", "export", "export --table moves"],
)
def test_every_query_prints_the_same_rows_as_json_and_csv_and_as_a_table(season, words):
    rows = season.rows(*words.split())
    as_csv = list(csv.DictReader(io.StringIO(season(*words.split(), "--format", "csv").stdout)))
    assert rows and [list(row) for row in as_csv] == [list(row) for row in rows]
    assert season(*words.split(), "--format", "table").stdout.count("\n") > len(rows)


def test_a_name_stays_text_in_sql_and_csv_and_a_negative_number_a_number(season):
    season("export", "--output", "results.csv")
    rows = list(csv.DictReader(io.StringIO((season.folder / "results.csv").read_text("utf-8"))))
    assert {row["payoff"] for row in rows if row["agent"] == f"'{ODD}"} == {"-1.0"}
    assert len(rows) == season.sql("SELECT count(*) FROM results")[0][0]


def test_export_never_overwrites_a_database(season):
    assert "is a database" in season.error("export", "--output", "arena.db")


@pytest.mark.parametrize(
    "query",
    [
        "DELETE FROM moves",
        "DROP TABLE logs",
        "PRAGMA query_only = OFF",
        "ATTACH 'other.db' AS other",
        "VACUUM INTO 'other.db'",
        "SELECT 1; DELETE FROM moves",
        "WITH x AS (SELECT 1) UPDATE results SET payoff = 1",
        "SELEC 1",
    ],
)
def test_sql_changes_nothing(season, query):
    before = (season.folder / "arena.db").read_bytes()
    season.error("sql", query)
    assert (season.folder / "arena.db").read_bytes() == before
    assert not (season.folder / "other.db").exists()


def test_sql_reads_json_and_keeps_columns_of_one_name(season):
    query = (
        "SELECT value, 2 AS value FROM tournaments, json_each(game_options) WHERE key = 'players'"
    )
    assert season.rows("sql", query) == [{"value": 2, "value:2": 2}]


def test_a_number_from_numpy_finds_what_a_plain_number_finds(season):
    database = arena.Database(season.folder / "arena.db")
    expected = season.sql("SELECT move FROM moves WHERE match_id = 7 ORDER BY ply")
    query = "SELECT move FROM moves WHERE match_id = {} ORDER BY ply".format
    for rows in (
        database.moves(np.int64(7)),
        database.sql(query("?"), [np.int64(7)]),
        database.sql(query("?"), np.array([7], np.float32)),
        database.sql(query(":id"), {"id": np.int8(7)}),
    ):
        assert [(row["move"],) for row in rows] == expected != []


def test_a_match_is_reviewed_by_an_id_from_numpy(terminal):
    terminal("run", "tictactoe", "random", "random", "--isolation", "none")
    [(plies,)] = terminal.sql("SELECT plies FROM matches WHERE id = 2")
    assert len(arena.review(np.int64(2), db=terminal.folder / "arena.db", jobs=1)) == plies


def test_a_parameter_that_is_not_in_a_list_is_pointed_to_one(season):
    database = arena.Database(season.folder / "arena.db")
    with pytest.raises(arena.UsageError, match="as a list"):
        list(database.sql("SELECT * FROM results WHERE agent = ?", "random"))


def test_show_draws_each_board_with_the_searchs_figures(season):
    [(match, move, nodes)] = season.sql(
        "SELECT min(match_id), move, nodes FROM moves JOIN results USING (match_id, seat) "
        "WHERE agent = 'alphabeta' AND ply = 1"
    )
    first = season("show", match).stdout.split("\n\n")[2]
    assert first.startswith(f"1. alphabeta (seat 0): {move}\n") and f"nodes {nodes}" in first
    assert "".join(first.split()[-9:]).index("x") == int(move) - 1


def test_show_for_one_seat_hides_the_others_card_and_figures(season):
    whole, seen = season.rows("show", "1"), season.rows("show", "1", "--seat", "0")
    assert seen[0]["move"] == whole[0]["move"] and seen[1]["move"] != whole[1]["move"]
    assert {row["nodes"] for row in seen if row["seat"] == 1} == {None}


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("show 999", "there is no match 999"),
        ("show 99999999999999999999999", "there is no match"),
        ("show 1 --seat 2", "seats run from 0 to 1"),
        ("stats card", "did you mean 'cards'?"),
        ("standings 99999999999999999999999", "there is no tournament"),
        ("history --agent randon", "did you mean 'random'?"),
        ("history --agent \udcff", "not valid text"),
        ("history --since yesterday", "such as 7d"),
        ("history --limit -1", "limit can't be -1"),
    ],
)
def test_a_bad_query_gets_one_line(season, words, message):
    assert message in season.error(*words.split())
