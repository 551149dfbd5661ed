import json
import shutil
import socket
from urllib.request import ProxyHandler, build_opener

import pytest

from arena.api.errors import UsageError
from arena.web.offers import read_limits
from tests.web.reading import page, texts

PLUGIN = """
    from pathlib import Path
    import arena
    from arena_games.tictactoe import TicTacToe

    class Logged(TicTacToe):
        def __init__(self, log: Path | None = None, notes="", size=40, anything=None):
            for path in filter(None, (log, notes)):
                Path(path).touch()
"""


@pytest.fixture(scope="module")
def plugin(school):
    return school.write("own/logged.py", PLUGIN)


@pytest.mark.parametrize(
    ("listening_on", "headers", "status"),
    [
        ("127.0.0.1", {"Host": "127.0.0.1:8000", "Origin": "http://127.0.0.1:8000"}, 200),
        ("127.0.0.1", {"Host": "localhost:9000"}, 200),
        ("127.0.0.1", {"Host": "[::1]:8000"}, 200),
        ("127.0.0.1", {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}, 200),
        ("127.0.0.1", {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "script"}, 403),
        ("127.0.0.1", {"Host": "other.example"}, 403),
        ("127.0.0.1", {"Host": "localhost.other.example"}, 403),
        ("127.0.0.1", {"Host": "other.example@localhost"}, 403),
        ("127.0.0.1", {"Host": "192.0.2.7"}, 403),
        ("127.0.0.1", {"Origin": "http://other.example"}, 403),
        ("127.0.0.1", {"Origin": "http://localhost:3000"}, 403),
        ("127.0.0.1", {"Origin": "null"}, 403),
        ("0.0.0.0", {"Host": "192.0.2.7:8000"}, 200),
        ("0.0.0.0", {"Host": socket.gethostname()}, 200),
        ("0.0.0.0", {"Host": "other.example"}, 403),
    ],
)
def test_only_the_servers_own_host_and_origin_are_answered(
    tmp_path, serve, listening_on, headers, status
):
    client = serve(tmp_path / "arena.db", host=listening_on)
    assert client.get("/", headers=headers).status_code == status
    posted = client.post("/games/x/state", json={"action": "leave"}, headers=headers)
    assert posted.status_code == (403 if "Sec-Fetch-Site" in headers or status == 403 else 404)


def test_a_request_names_no_path_command_or_vast_number(tmp_path, serve, plugin):
    client, target = serve(tmp_path / "arena.db", plugins=[plugin]), tmp_path / "touched"
    refusals = [
        ({"agent": "uci"}, "no agent 'uci'"),
        ({"agent": "program:command=./bot"}, "no agent"),
        ({"agent": "connectx", "agent_options": "file=main.py"}, "no agent"),
        ({"agent": str(plugin)}, "no agent"),
        ({"agent": "puct", "agent_options": "model=net.onnx"}, "no option 'model'"),
        ({"agent": "equity"}, "can't play"),
        ({"agent": "pvs", "agent_options": "table_mb=100000"}, "can't be over 64"),
        ({"game": "openspiel", "game_options": "game=go"}, "no game"),
        ({"game": "logged", "game_options": f"log={target}"}, "no option 'log'"),
        ({"game": "logged", "game_options": f"notes={target}"}, "no option 'notes'"),
        ({"game": "logged", "game_options": "anything=secrets.txt"}, "can't be text"),
        ({"game": "logged", "game_options": "size=81"}, "can't be over 80"),
        ({"nodes": "1000001"}, "nodes can't be"),
        ({"depth": "21"}, "depth can't be"),
        ({"move_time": "nan"}, "move_time can't be"),
        ({"seat": "-1"}, "no seat"),
    ]
    for form, cause in refusals:
        reply = client.post("/play", data={"game": "tictactoe", "agent": "random"} | form)
        assert (reply.status_code, cause in reply.text.replace("&#39;", "'")) == (400, True), form
    assert not target.exists() and not (tmp_path / "arena.db").exists()


def test_the_command_line_may_offer_what_a_request_may_not(tmp_path, serve):
    client = serve(tmp_path / "arena.db", games=["dilemma:rounds=999"], agents=["cfr:iterations=9"])
    assert "dilemma:rounds=999" in texts(page(client, "/play"), ".cards b")
    assert "cfr:iterations=9" in texts(page(client, "/play?game=kuhn"), "option")
    with pytest.raises(UsageError, match="no agent 'nobody'"):
        serve(tmp_path / "arena.db", agents=["nobody"])


def test_a_replay_runs_no_path_from_the_database(school, terminal, serve, plugin):
    db, target = shutil.copy(school.folder / "arena.db", terminal.folder), terminal.folder / "hit"
    trap = terminal.write("trap.py", f"open({str(target)!r}, 'w')")
    client = serve(db, plugins=[plugin])
    for game, origin, cause in [
        ("trap", "trap", "is not loaded"),
        (f"logged:log={target}", "logged", "may name a file"),
        (f"logged:notes={target}", "logged", "may name a file"),
        ("logged:log=hit", "logged", "may name a file"),
        ("openspiel:game=efg_game,filename=hit", "bridges", "may name a file"),
    ]:
        plan = f"json_set(plan, '$.plugins', json_array('{trap}'))"
        terminal.sql(
            f"UPDATE tournaments SET game = '{game}', game_plugin = '{origin}', plan = {plan}"
        )
        soup = page(client, "/matches/1")
        assert cause in texts(soup, "main > .notice")[0]
        assert json.loads(soup.select_one("#data").text)["replays"][0]["moves"]
    assert not target.exists()


def test_a_busy_port_a_bad_port_and_a_foreign_file_each_get_one_line(terminal):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"port {port} is in use" in terminal.error("serve", "--port", port, status=1)
    assert "port can't be 70000" in terminal.error("serve", "--port", 70_000)
    terminal.write("notes.db", "no database at all")
    refusal = terminal.error("serve", "--port", 0, "--db", "notes.db", status=1)
    assert "is not an arena database" in refusal


@pytest.mark.slow
def test_the_command_prints_an_address_that_answers(terminal):
    with terminal.start("serve", "--port", 0, "--format", "jsonl") as server:
        try:
            address = json.loads(server.stdout.readline())["address"]
            assert address.startswith("http://127.0.0.1:")
            assert b"No database yet" in build_opener(ProxyHandler({})).open(address).read()
        finally:
            server.terminate()
        assert "there is no database" in server.stderr.read()


def test_nodes_may_be_typed_as_the_form_writes_them():
    assert read_limits({"nodes": "10,000"}).nodes == 10_000
    for given in ({"nodes": "10,00"}, {"move_time": "0,020"}):
        with pytest.raises(UsageError, match="can't be"):
            read_limits(given)
