"""Real Stockfish, and a scripted engine that writes down what it is told."""

import threading

import psutil
import pytest

import arena
from arena_bridges.uci.agent import UCI
from arena_games.chess import Chess
from tests.programs.bots import PYTHON

chess = pytest.importorskip("chess")

ENGINE = """
    import os, subprocess, sys, time
    log, fault = sys.argv[1:]
    with open(log + ".pids", "a") as pids:
        sleep = [sys.executable, "-S", "-c", "import time; time.sleep(600)"]
        child = subprocess.Popen(sleep).pid if fault == "hang" else ""
        print(os.getpid(), child, file=pids)
    for line in sys.stdin:
        with open(log, "a") as file:
            file.write(line)
        word = line.split()[0]
        if word == "uci" and fault != "mute":
            print("option name Skill Level type spin default 20 min 0 max 20")
            print(os.environ.get("OPTIONS", ""))
            print("option name OwnBook type check default false\\nuciok", flush=True)
        elif word == "isready":
            print("readyok", flush=True)
        elif word == "go" and fault == "hang":
            time.sleep(600)
        elif word == "go" and fault == "die":
            print(os.environ.get("INFO", ""), flush=True)
            os._exit(3)
        elif word == "go":
            usual = "info depth 7 seldepth 9 score cp -400 nodes 1234 pv e2e4 e7e5"
            print(os.environ.get("INFO", usual))
            print("bestmove", "e2e5" if fault == "cheat" else "e2e4", flush=True)
"""


def has_stockfish():
    try:
        return bool(UCI())
    except ValueError:
        return False


needs_stockfish = pytest.mark.skipif(not has_stockfish(), reason="Stockfish is not installed")


class Script:
    def __init__(self, terminal):
        self._file, self._log = terminal.write("engine.py", ENGINE), terminal.folder / "log"

    def command(self, fault="none"):
        return f"{PYTHON} {self._file} {self._log} {fault}"

    def agent(self, fault="none"):
        return f"uci:command={self.command(fault)}"

    def heard(self):
        return self._log.read_text().splitlines()

    def assert_all_gone(self):
        pids = [int(pid) for pid in self._log.with_suffix(".pids").read_text().split()]
        left = [psutil.Process(pid) for pid in pids if psutil.pid_exists(pid)]
        assert pids and all(each.status() == psutil.STATUS_ZOMBIE for each in left)


@pytest.fixture
def script(terminal):
    return Script(terminal)


def test_an_engines_figures_become_search_statistics_and_it_leaves_nothing(script):
    threads = set(threading.enumerate())
    row = arena.analyse("chess", script.agent())
    assert (row["move"], row["pv"]) == ("e2e4", ["e2e4", "e7e5"])
    assert (row["depth"], row["selective_depth"], row["nodes"]) == (7, 9, 1234)
    assert row["value"] == Chess().worth(-400) < 0
    script.assert_all_gone()
    assert set(threading.enumerate()) <= threads


@pytest.mark.parametrize(
    ("limits", "go"),
    [
        ({"nodes": 500, "depth": 3}, "go depth 3 nodes 500"),
        ({"clock": "10+0.1"}, "go wtime 10000 btime 10000 winc 100 binc 100"),
    ],
)
def test_options_limits_and_the_matchs_moves_are_passed_on(script, limits, go):
    agent = f"{script.agent()},skill_level=3,OwnBook=TRUE"
    arena.analyse("chess", agent, moves="Nf3 Nf6 Ng1 Ng8", limits=arena.Limits(**limits))
    heard = script.heard()
    assert heard[-2:] == ["position startpos moves g1f3 g8f6 f3g1 f6g8", go]
    assert {"setoption name Skill Level value 3", "setoption name OwnBook value true"} <= {*heard}


@pytest.mark.parametrize("clock", [None, "1000"])
def test_a_move_time_holds_with_or_without_a_clock(script, manual_clock, clock):
    arena.analyse("chess", script.agent(), limits=arena.Limits(move_time=10, clock=clock))
    assert script.heard()[-1].endswith("movetime 9500")  # A twentieth is kept for the reply.


@pytest.mark.parametrize(("move_time", "cap"), [(5, " movetime 4750"), (20, "")])
def test_a_move_time_caps_the_clock_and_does_not_share_it_out(script, move_time, cap):
    arena.analyse("chess", script.agent(), limits=arena.Limits(move_time=move_time, clock="10"))
    assert script.heard()[-1] == f"go wtime 10000 btime 10000 winc 0 binc 0{cap}"


def test_a_new_game_is_announced_before_the_first_turn_and_only_then(script):
    game, agent = Chess(), UCI(script.command())
    agent.start(game, 0)
    assert (before := script.heard())[-2:] == ["ucinewgame", "isready"]
    agent.choose(arena.Turn.at(game, game.start()))
    agent.finish(())
    assert script.heard() == [*before, "position startpos", "go nodes 20000"]


@pytest.mark.parametrize(
    ("later", "expected"),
    [
        ("depth 6 multipv 2 score cp -250 nodes 900 pv f2f3", (6, 35, "e2e4 e7e5")),
        ("depth 7 score cp 90 lowerbound nodes 900 pv e2e4", (6, 35, "e2e4 e7e5")),
        ("depth 7 score upperbound cp 9 nodes 900 pv e2e4", (6, 35, "e2e4 e7e5")),
        ("depth 7 score mate 0 nodes 900 pv", (6, 35, "e2e4 e7e5")),
        ("depth 7 currmove d2d4 nodes 900", (6, 35, "e2e4 e7e5")),
        ("nodes 900 string depth 9 score cp 1 pv e2e4", (6, 35, "e2e4 e7e5")),
        ("depth 7 pv e2e4 c7c5 score cp 20 nodes 900", (7, 20, "e2e4 c7c5")),
        ("depth 7 score cp 20\ninfo nodes 900 pv e2e4 c7c5", (7, 20, "e2e4 c7c5")),
    ],
)
def test_the_last_exact_line_of_the_move_played_is_kept(script, monkeypatch, later, expected):
    monkeypatch.setenv("INFO", f"info depth 6 score cp 35 nodes 700 pv e2e4 e7e5\ninfo {later}")
    row, (depth, centipawns, pv) = arena.analyse("chess", script.agent()), expected
    assert (row["depth"], row["pv"], row["ends_in"]) == (depth, pv.split(), None)
    assert (row["value"], row["nodes"]) == (Chess().worth(centipawns), 900)


def test_another_moves_line_is_not_stored(script, monkeypatch):
    monkeypatch.setenv("INFO", "info depth 6 score mate 3 pv d2d4")
    row = arena.analyse("chess", script.agent())
    assert (row["move"], row["depth"], row["value"], row["pv"]) == ("e2e4", 6, None, [])


def test_odd_options_stop_nothing_and_can_be_set(script, monkeypatch):
    declared = [
        "name Path type string none",
        "name Book type filename default a.bin",
        "name Use max type type spin default 0 min 1 max 9",
        "name Contempt type spin default 0.5 min low",
        "name Style type combo default ? var Solid var Very Risky",
        "name Elo type spin default 2000 min 600 max 2000",
        "name Clear Hash type button",
        "name MultiPV type spin default 3 min 1 max 9",
        "nonsense",
    ]
    monkeypatch.setenv("OPTIONS", "\n".join(f"option {line}" for line in declared))
    asked = "path=/a,book=b.bin,use_max_type=2,style=very_risky,Elo=900,clear_hash=true"
    assert arena.analyse("chess", f"{script.agent()},{asked}")["move"] == "e2e4"
    assert {line[15:] for line in script.heard() if line.startswith("setoption name ")} == {
        "Path value /a",
        "Book value b.bin",
        "Use max type value 2",
        "Style value Very Risky",
        "Elo value 900",
        "Clear Hash",
        "MultiPV value 1",
    }


def test_an_engine_that_ignores_its_nodes_is_pointed_to_a_move_time(script, monkeypatch):
    monkeypatch.setattr("arena_bridges.uci.engine._TIME_TO_COUNT", 0.2)
    with pytest.raises(arena.ArenaError, match="`go nodes 20000`; use --move-time"):
        arena.analyse("chess", script.agent("hang"))
    script.assert_all_gone()


def test_from_a_set_position_the_engine_hears_the_moves_since_its_first_turn(script):
    game, agent = Chess(), UCI(script.command())
    fen, history = "4k2r/8/8/8/8/8/4P3/4K2R w - - 0 9", []
    state = game.read_position(fen)
    agent.choose(arena.Turn.at(game, state))
    for seat, text in enumerate(["h1g1", "h8g8"]):
        state = game.play(state, game.read_move(state, text))
        history.append(arena.Seen(seat, text))
    turn = arena.Turn.at(game, state)
    turn.history = history
    agent.choose(turn)
    assert script.heard()[-2] == f"position fen {fen} moves h1g1 h8g8"
    del agent
    script.assert_all_gone()


@pytest.mark.parametrize("isolation", ["process", "none"])
@pytest.mark.workers
def test_a_broken_engine_forfeits_and_leaves_no_process(terminal, script, isolation):
    kinds = {"hang": "timeout", "die": "crash", "cheat": "illegal"}
    words = ["random", *map(script.agent, kinds), "--gauntlet", "random", "--opening-plies", 0]
    terminal("run", "chess", *words, "--watchdog", 0.5, "--isolation", isolation, "--jobs", 1)
    forfeits = terminal.sql("SELECT DISTINCT agent, forfeit FROM results WHERE agent != 'random'")
    assert sorted(forfeits) == sorted((script.agent(fault), kinds[fault]) for fault in kinds)
    assert terminal.sql("SELECT * FROM logs WHERE message LIKE '%--nodes, use --move-time'")
    script.assert_all_gone()


@pytest.mark.parametrize(
    ("remarks", "said"),
    [
        (["Hello", "No book"], "No book"),
        (["Hello", "ERROR: No a.nnue.", "ERROR: Bye.", "Done"], "ERROR: No a.nnue. ERROR: Bye."),
    ],
)
def test_an_engine_that_dies_is_quoted(script, monkeypatch, remarks, said):
    monkeypatch.setenv("INFO", "\n".join(f"info string {each}" for each in remarks))
    with pytest.raises(arena.ArenaError, match=f"after it said: {said}"):
        arena.analyse("chess", script.agent("die"))


def test_an_engine_that_never_starts_is_ended(script, monkeypatch):
    monkeypatch.setattr("arena_bridges.uci.agent._TIME_TO_START", 1)
    with pytest.raises(arena.ArenaError, match="no answer in 1 s"):
        arena.analyse("chess", script.agent("mute"))
    script.assert_all_gone()


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ("elo=1500", "no option 'UCI_Elo' or 'Elo'; it has Skill Level, OwnBook"),
        ("skill_level=21", "write a whole number from 0 to 20"),
        ("multipv=3", "the arena manages the engine's option 'multipv'"),
        ("skill_level=1,Skill Level=2", "twice"),
        ("ownbook=no", "write true or false"),
    ],
)
def test_a_wrong_option_is_refused_before_any_match(terminal, script, option, message):
    assert message in terminal.error("run", "chess", "random", f"{script.agent()},{option}")
    assert not (terminal.folder / "arena.db").exists()
    script.assert_all_gone()


@pytest.mark.parametrize("command", ["no-such-engine", "", "/", "'unclosed"])
def test_a_missing_engine_is_refused_before_any_match(terminal, command):
    assert "uci:command=" in terminal.error("run", "chess", "random", f"uci:command={command}")


@needs_stockfish
def test_stockfish_reports_a_mate_as_a_proven_win():
    # Either 1. Kb6 Kb8 2. Rh8# or 1. Kc7 Ka7 2. Ra1#.
    row = arena.analyse("chess", "uci", position="k7/8/2K5/8/8/8/8/7R w - - 0 1")
    assert row["move"] in ("c6b6", "c6c7") and (row["value"], row["ends_in"]) == (1, 3)


@needs_stockfish
def test_stockfish_plays_a_tournament_with_its_searches_on_record(terminal):
    agent = "uci:command=stockfish,elo=2500"
    terminal("run", "chess", "random", agent, "--nodes", 500, "--jobs", 1)
    assert terminal.sql("SELECT DISTINCT agent FROM results WHERE outcome = 'win'") == [(agent,)]
    searches = terminal.sql(
        "SELECT depth, nodes, value, pv FROM moves JOIN results USING (match_id, seat) "
        "WHERE agent != 'random' AND ply > 4"
    )
    assert all(None not in search[:2] for search in searches)
    # At a limited level it may play a move that it gave no line for.
    assert any(None not in search for search in searches)
