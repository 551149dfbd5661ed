import gzip
import json
import re
import shutil
from pathlib import Path
from urllib.parse import urlencode

import pytest

import arena
from arena.web import summaries
from tests.web.conftest import QUICK
from tests.web.reading import listed, page, texts


@pytest.fixture
def client(school, serve):
    return serve(school.folder / "arena.db")


def test_the_list_has_each_tournament_with_its_count(school, client):
    counts = school.sql("SELECT count(*) FROM matches GROUP BY tournament_id ORDER BY max(id) DESC")
    assert texts(page(client, "/"), "td.number:not(.minor)") == [str(n) for (n,) in counts]


@pytest.mark.parametrize(
    ("tournament", "section"),
    [(1, "forfeits"), (2, "rounds"), (3, "bracket"), (4, "sprt"), (6, "movement"), (7, "tuning")],
)
def test_each_format_has_its_section_and_the_commands_standings(
    school, client, tournament, section
):
    soup = page(client, f"/tournaments/{tournament}")
    rows = arena.Database(school.folder / "arena.db").standings(tournament)
    assert texts(soup, "#standings tbody th") == [row["agent"] for row in rows]
    assert soup.select(f"#{section}")
    assert not [link for link in soup.select("main a") if re.match("#(agent|match)", link["href"])]


def test_an_old_call_of_a_ladder_leads_to_the_latest(client):
    assert page(client, "/tournaments/5").select_one("#sequel a")["href"] == "/tournaments/6"


@pytest.mark.parametrize(
    "filters",
    [
        {},
        {"agent": "alice", "outcome": "win"},
        {"agent": "random", "opponent": "bobby"},
        {"tournament": "league"},
        {"game": "tictactoe", "outcome": "forfeit", "since": "1d"},
        {"until": "2020-01-01"},
    ],
    ids=str,
)
def test_the_pages_of_the_history_add_up_to_the_commands_list(school, client, filters):
    expected = arena.Database(school.folder / "arena.db").history(limit=None, **filters)
    assert listed(client, f"/history?{urlencode(filters)}") == [row["match"] for row in expected]


def test_an_agents_page_has_each_version_with_its_own_matches(school, client):
    expected = school.sql(
        """SELECT substr(fingerprint, 1, 7), count(*) FROM results JOIN entrants ON id = entrant_id
        WHERE name = 'alice' GROUP BY 1 ORDER BY min(id) DESC"""
    )
    links = page(client, "/agent?name=alice").select("#versions tbody th a")
    assert len(expected) == 2
    assert [(link.text, len(listed(client, link["href"]))) for link in links] == expected


def test_an_agents_page_leaves_out_the_same_agent_under_another_label(school, client):
    link = page(client, "/agent?name=random").select_one(".facts a")
    ((count,),) = school.sql("SELECT count(*) FROM results WHERE agent = 'random'")
    assert link.text == f"{count} matches" and len(listed(client, link["href"])) == count
    assert len(listed(client, "/history?agent=random")) > count


def test_a_replay_has_the_stored_moves_and_a_board_for_each(school, client):
    data = json.loads(page(client, "/matches/1").select_one("#data").text)
    (replay,) = data["replays"]
    stored = school.sql("SELECT move FROM moves WHERE match_id = 1")
    assert [(move[1],) for move in replay["moves"]] == stored
    assert len(replay["frames"]) == len(stored) + 1 and data["parts"]


def test_users_text_stays_text(school, client):
    assert texts(page(client, "/tournaments/1"), "h1") == ["<i>Week 1</i>"]
    assert not page(client, "/tournaments/1").select("main script")
    ((match,), *_) = school.sql("SELECT match_id FROM logs WHERE output LIKE 'alice%'")
    assert "alice's <b>plan</b>" in texts(page(client, f"/matches/{match}"), "#printed pre")[0]
    assert not page(client, '/history?agent="><script>', 400).select("main script")


@pytest.mark.parametrize(
    ("address", "status", "message"),
    [
        ("/nowhere", 404, "no page at this address"),
        ("/tournaments/99", 404, "no tournament 99"),
        (f"/tournaments/{10**30}", 404, "no page"),
        (f"/matches/{10**30}", 404, "no match"),
        ("/agent?name=nobody", 404, "No agent of that name"),
        ("/games/guess", 404, "This game is over"),
        ("/history?agent=alise", 400, "did you mean 'alice'"),
        ("/history?since=soon", 400, "can't read the time"),
        ("/history?outcome=won", 400, "did you mean 'win'"),
        ("/history?agnet=alice", 400, "did you mean 'agent'"),
        ("/history?after=x", 400, "no match 'x'"),
        ("/play?game=ches", 400, "did you mean 'chess'"),
    ],
)
def test_a_bad_address_gets_a_page_with_the_cause(client, address, status, message):
    assert message in texts(page(client, address, status), "#error")[0]


def test_the_pages_follow_a_database_that_appears_grows_and_is_replaced(terminal, serve):
    client = serve(terminal.folder / "arena.db")
    assert texts(page(client, "/"), "h1") == ["No database yet"]
    terminal("run", "tictactoe", "random", "random", "--rounds", 2, *QUICK)
    terminal("run", "tictactoe", "random", "random", "--rounds", 1, *QUICK)
    assert texts(page(client, "/"), "td.number:not(.minor)") == ["2", "4"]
    page(client, "/tournaments/1")
    (terminal.folder / "arena.db").unlink()
    terminal("run", "pig:goal=5", "random", "greedy:compiled=false", "--rounds", 4, *QUICK)
    assert texts(page(client, "/"), "td.number:not(.minor)") == ["8"]
    assert "greedy:compiled=false" in texts(page(client, "/tournaments/1"), "#standings th")


@pytest.mark.parametrize("tournament", [1, 2, 3, 4, 6, 7])
def test_each_format_is_shown_from_before_its_first_match(school, terminal, serve, tournament):
    """The matches are taken out, and put back in two steps as a writer would add them."""
    shutil.copy(school.folder / "arena.db", terminal.folder)
    own = terminal.sql(f"SELECT id FROM matches WHERE tournament_id = {tournament}")
    first = own[0][0]
    terminal.sql(f"UPDATE tournaments SET status = 'unfinished' WHERE id = {tournament}")
    for table, key in (("results", "match_id"), ("matches", "id")):
        terminal.sql(f"CREATE TABLE later_{table} AS SELECT * FROM {table} WHERE {key} >= {first}")
        terminal.sql(f"DELETE FROM {table} WHERE {key} >= {first}")
    client = serve(terminal.folder / "arena.db")
    for played in (0, 1, 3):
        for table, key in (("matches", "id"), ("results", "match_id")):
            due = f"SELECT * FROM later_{table} WHERE {key} < {first + played}"
            terminal.sql(f"INSERT OR IGNORE INTO {table} {due}")
        soup = page(client, f"/tournaments/{tournament}")
        assert texts(soup, "#progress p")[0].startswith(f"Unfinished. {played} of")
        assert soup.select("#standings") and soup.select_one("#page")["data-live"] == "soon"


def test_a_large_tournament_opens_before_it_is_rated(client, monkeypatch):
    monkeypatch.setattr(summaries, "QUICK_MATCHES", 10)
    assert page(client, "/tournaments/1").select("[data-live=now] #rating")
    assert page(client, "/tournaments/1?wait").select("#standings")
    assert page(client, "/tournaments/1").select("#page:not([data-live]) #standings")


def test_read_only_leaves_a_first_release_database_as_it_was(terminal, serve):
    stored = gzip.decompress(
        (Path(__file__).parents[1] / "db/releases/format_1.db.gz").read_bytes()
    )
    (db := terminal.folder / "old.db").write_bytes(stored)
    client = serve(db, read_only=True)
    assert listed(client, "/history?tournament=1")
    page(client, "/tournaments/1")
    assert not page(client, "/").select("a[href='/play']")
    assert client.post("/play", data={"game": "tictactoe", "agent": "random"}).status_code == 403
    assert db.read_bytes() == stored and list(terminal.folder.iterdir()) == [db]


def test_the_server_says_nothing_of_matplotlibs_folder(terminal, monkeypatch):
    monkeypatch.setenv("MPLCONFIGDIR", str(terminal.write("file.txt", "") / "folder"))
    with terminal.start("serve", "--port", 0, "--format", "jsonl") as server:
        assert "address" in server.stdout.readline()
        server.terminate()
        assert "mkdir" not in server.stderr.read()
