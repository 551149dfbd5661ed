"""Real Stockfish, and a scripted engine that writes down what it is told."""

import sys
import threading

import psutil
import pytest

import arena
from arena_bridges.uci.agent import UCI
from arena_games.chess import Chess

chess = pytest.importorskip("chess")

ENGINE = """
    import os, subprocess, sys, time
    log, fault = sys.argv[1:]
    with open(log + ".pids", "a") as pids:
        child = subprocess.Popen(["sleep", "600"]).pid if fault == "hang" else ""
        print(os.getpid(), child, file=pids)
    for line in sys.stdin:
        with open(log, "a") as file:
            file.write(line)
        word = line.split()[0]
        if word == "uci" and fault != "mute":
            print("option name Skill Level type spin default 20 min 0 max 20")
            print("option name OwnBook type check default false\\nuciok", flush=True)
        elif word == "isready":
            print("readyok", flush=True)
        elif word == "go" and fault == "hang":
            time.sleep(600)
        elif word == "go" and fault == "die":
            os._exit(3)
        elif word == "go":
            print("info depth 7 seldepth 9 score cp -400 nodes 1234 pv e2e4 e7e5")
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
        return f"{sys.executable} -S {self._file} {self._log} {fault}"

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
def test_a_move_time_holds_with_or_without_a_clock(script, manual_clock, monkeypatch, clock):
    monkeypatch.setattr("arena_bridges.uci.agent.monotonic", manual_clock.now)
    arena.analyse("chess", script.agent(), limits=arena.Limits(move_time=10, clock=clock))
    assert script.heard()[-1].endswith("movetime 9500")  # A twentieth is kept for the reply.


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
    script.assert_all_gone()


def test_an_engine_that_never_starts_is_ended(script, monkeypatch):
    monkeypatch.setattr("arena_bridges.uci.agent._TIME_TO_START", 1)
    with pytest.raises(arena.ArenaError, match="no answer in 1 s"):
        arena.analyse("chess", script.agent("mute"))
    script.assert_all_gone()


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ("elo=1500", "no option 'UCI_LimitStrength'; it has Skill Level, OwnBook"),
        ("skill_level=21", "write a whole number from 0 to 20"),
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
    assert searches and all(None not in search for search in searches)
