"""Games over HTTP, each in its own process."""

import psutil
import pytest

import arena
from arena.web.playing import live
from tests.waiting import wait_until
from tests.web.reading import page

FORM = {"game": "tictactoe", "agent": "random"}


def start(client, **form):
    reply = client.post("/play", data=FORM | form)
    assert reply.status_code == 303, reply.text
    return f"{reply.location}/state"


def settled(client, address):
    def state():
        found = client.get(address).json
        return found if found["phase"] not in ("starting", "waiting") else None

    return wait_until(state)


def game_processes(client):
    (game,) = client.application.extensions["site"].live_games._games.values()
    root = psutil.Process(game._child.family.root.pid)
    return [root, *root.children(recursive=True)]


def have_ended(processes):
    return not any(each.is_running() and each.status() != "zombie" for each in processes)


def test_a_game_is_stored_and_a_second_click_does_nothing(terminal, serve):
    client = serve(terminal.folder / "arena.db")
    state = settled(client, address := start(client, moves="1 4 2 5 7 8"))
    processes = game_processes(client)
    client.post(address, json={"action": "move", "move": "9", "turn": state["turn"] - 1})
    assert client.post(address, json={"action": "move", "move": 3}).status_code == 400
    client.post(address, json={"action": "move", "move": "3", "turn": state["turn"]})
    assert settled(client, address)["results"] == [["win", 1, None], ["loss", -1, None]]
    assert terminal.sql("SELECT group_concat(move, '') FROM moves") == [("1425783",)]
    assert terminal.sql("SELECT agent FROM results") == [("person",), ("random",)]
    for address in "/", "/tournaments/1", "/matches/1":
        assert "A person's game against random" in page(client, address).text
    assert "<h1>A person&#39;s game</h1>" in arena.render_report(db=terminal.folder / "arena.db")
    wait_until(lambda: have_ended(processes))


def test_games_are_capped_and_an_abandoned_one_leaves_no_process(terminal, serve, monkeypatch):
    client = serve(terminal.folder / "arena.db", max_games=1)
    settled(client, address := start(client))
    processes, refusal = game_processes(client), client.post("/play", data=FORM)
    assert refusal.status_code == 503 and "--max-games is 1" in refusal.text
    monkeypatch.setattr(live, "ABANDONED", -1)
    client.application.extensions["site"].live_games.sweep()
    assert "left alone" in client.get(address).json["message"]
    assert len(processes) > 1 and wait_until(lambda: have_ended(processes))
    assert terminal.sql("SELECT * FROM matches") == []


def test_an_unwatched_game_gives_way_and_a_stuck_one_ends(terminal, serve, monkeypatch):
    client = serve(terminal.folder / "arena.db", max_games=1)
    monkeypatch.setattr(live, "UNWATCHED", -1)
    first, second = start(client), start(client)
    assert "gave way" in client.get(first).json["message"]
    monkeypatch.setattr(live, "STUCK", -1)
    client.application.extensions["site"].live_games.sweep()
    assert "no answer" in client.get(second).json["message"]


@pytest.mark.slow
def test_a_game_that_cannot_begin_says_why(terminal, serve):
    client = serve(terminal.folder / "arena.db")
    state = settled(client, start(client, moves="5 5"))
    assert state["phase"] == "ended" and "'5' is not a legal move" in state["message"]
