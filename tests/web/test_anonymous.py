import re
from itertools import product
from urllib.parse import urlencode

import pytest

import arena
from arena_db.queries.history import Filter, history
from tests.web.reading import listed, page, texts


@pytest.fixture
def client(school, serve):
    return serve(school.folder / "arena.db", anonymous=True, plugins=[school.folder / "class"])


def test_no_page_that_links_lead_to_has_a_name_or_a_path(school, client):
    """Of the many pages that differ only in a number or a filter's value, a few are read."""
    waiting, seen, kinds = ["/"], {"/"}, []
    while waiting:
        reply = client.get(address := waiting.pop(0))
        assert reply.status_code == 200, address
        assert not re.search(f"alice|bobby|students|{school.folder.name}", reply.text, re.I), (
            address
        )
        for link in re.findall(r'href="(/[^"]*)"', reply.text):
            kind = re.sub(r"=[^&]*|(?<=matches/)\d+", "", link := link.replace("&amp;", "&"))
            if link not in seen and kinds.count(kind) < (12 if "matches" in kind else 3):
                waiting.append(link), seen.add(link), kinds.append(kind)
    assert {"/tournaments/7", "/matches/", "/agent?name", "/play?game"} <= set(kinds)
    assert not re.search("alice|bobby", client.get("/play?game=tictactoe").text)


def test_a_real_name_finds_nothing_and_a_slip_suggests_none(client):
    assert "alice" not in client.get("/history?agent=alise").text
    assert "Alice" not in client.get("/history?tournament=Alise's cup").text
    assert not page(client, "/history?agent=alice", 400).select("#history")
    assert texts(page(client, "/agent?name=alice", 404), "#error") == texts(
        page(client, "/agent?name=carol", 404), "#error"
    )
    assert texts(page(client, "/history?tournament=Alice's cup", 400), "#error") == [
        text.replace("Carol", "Alice")
        for text in texts(page(client, "/history?tournament=Carol's cup", 400), "#error")
    ]
    refusal = client.post("/play", data={"game": "tictactoe", "agent": "alise"})
    assert refusal.status_code == 400 and "alice" not in refusal.text


@pytest.mark.parametrize("filters", [{}, {"outcome": "loss"}, {"agent": "random"}], ids=str)
def test_the_history_is_whole_but_not_in_the_schedules_order(school, client, filters):
    rows = arena.Database(school.folder / "arena.db").history(limit=None, **filters)
    numbers = listed(client, f"/history?{urlencode(filters)}")
    with client.application.extensions["site"].reading() as reading:
        matches = list(map(reading.names.match, numbers))
    assert sorted(matches) == sorted(row["match"] for row in rows)
    assert matches != [row["match"] for row in rows] and not set(numbers) & set(matches)


def test_every_mix_of_filters_picks_what_sql_does_in_the_one_secret_order(client, monkeypatch):
    monkeypatch.setattr("arena.web.shuffling._CHUNK", 5)
    agents, outcomes = [None, "random", "alice", "bobby"], [None, "win", "draw", "loss", "forfeit"]
    with client.application.extensions["site"].reading() as (connection, totals, names):

        def shown(wanted, limit=1_000):
            rows = names.history(connection, totals, wanted, limit)
            return [(names.match(row["match"]), row.get("seat")) for row in rows]

        order = [match for match, _ in shown(Filter())]
        for agent, opponent, outcome in product(agents, agents, [*outcomes, "error"]):
            terms = {"outcome": outcome, "is_exact": True}
            rows = history(connection, Filter(agent, opponent, **terms), None)
            expected = [(row["match"], row.get("seat")) for row in rows]
            expected.sort(key=lambda hit: order.index(hit[0]))
            aliases = [each and names.agent(each) for each in (agent, opponent)]
            assert shown(Filter(*aliases, **terms)) == expected
            if expected:
                assert shown(Filter(*aliases, **terms, after=expected[0][0]), 3) == expected[1:4]


def test_matches_that_arrive_later_take_their_places_in_the_same_order(terminal, serve):
    words = "--isolation", "none", "--seed", 1, "--rounds", 10, "--db", "arena.db"
    terminal("run", "kuhn:players=3", "random", "random", "random", *words)
    whole = listed(serve(database := terminal.folder / "arena.db", anonymous=True), "/history")
    for table, column in ("moves", "match_id"), ("results", "match_id"), ("matches", "id"):
        terminal.sql(f"DELETE FROM {table} WHERE {column} > 12")
    terminal.sql("UPDATE tournaments SET status = 'unfinished'")
    client = serve(database, anonymous=True)
    assert len(listed(client, "/history")) == 12
    terminal("resume", "--jobs", 1, "--db", "arena.db")
    assert listed(client, "/history") == whole and len(whole) >= 30


def test_a_time_picks_whole_tournaments(school, client):
    (start,), *_ = school.sql("SELECT started_at FROM tournaments WHERE id = 2")
    assert listed(client, f"/history?until={start}") == listed(client, "/history?tournament=1")
    assert listed(client, f"/history?since={start}&tournament=1") == []
    assert listed(client, f"/history?since={start}&tournament=2") != []


def test_the_aliases_are_the_reports(school, client):
    report = arena.render_report(1, db=school.folder / "arena.db", anonymous=True, replays=0)
    names = texts(page(client, "/tournaments/1"), "#standings tbody th")
    assert len(names) == 4 and all(f">{name}<" in report for name in names)
