import re
from urllib.parse import urlencode

import pytest

import arena
from arena_db.queries import shuffling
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


@pytest.mark.parametrize("look_up", [0, 10**6], ids=["by id", "by index"])
@pytest.mark.parametrize("query", ["", "agent=random&outcome=loss", "opponent=random&outcome=win"])
def test_a_look_at_the_first_piles_gives_the_order_of_a_full_sort(
    client, monkeypatch, query, look_up
):
    monkeypatch.setattr(shuffling, "_PILES", 53)
    monkeypatch.setattr(shuffling, "_SAMPLE", 1)
    monkeypatch.setattr(shuffling, "_LOOK_UP", look_up)
    monkeypatch.setattr("arena.web.history.PAGE", 4)
    expected = listed(client, f"/history?{query}")
    monkeypatch.setattr(shuffling, "_FEW", 1)
    assert listed(client, f"/history?{query}") == expected


def test_the_aliases_are_the_reports(school, client):
    report = arena.render_report(1, db=school.folder / "arena.db", anonymous=True, replays=0)
    names = texts(page(client, "/tournaments/1"), "#standings tbody th")
    assert len(names) == 4 and all(f">{name}<" in report for name in names)
