import io
import os
import select
import signal
import sys
from unittest.mock import patch

import psutil
import pytest

FIRST = """
    import arena

    class First(arena.Agent):
        def choose(self, turn):
            print("seen", *(seen.move for seen in turn.history))
            turn.stats.nodes = 7
            return turn.moves[0]
"""


class Keyboard:
    """`arena play` on a pseudo-terminal."""

    def __init__(self, terminal, *words):
        self.master, slave = pytest.importorskip("pty").openpty()
        self.host = terminal.start("play", *words, stdin=slave, stdout=slave, stderr=slave)
        os.close(slave)

    def read(self, until="Your move> "):
        screen = ""
        while until not in screen:
            assert select.select([self.master], [], [], 60)[0], screen
            screen += os.read(self.master, 4096).decode()
        return screen.replace("\r\n", "\n")

    def type(self, keys, **wanted):
        os.write(self.master, keys.encode())
        return self.read(**wanted)

    def leave(self):
        status = self.host.wait(60)
        os.close(self.master)
        return status


def play(terminal, lines, *words, status=0):
    with patch.object(sys, "stdin", io.StringIO("".join(f"{line}\n" for line in lines))):
        return terminal("play", *words, "--seed", 5, status=status).stdout


def moves(terminal, match=1):
    return [move for (move,) in terminal.sql(f"SELECT move FROM moves WHERE match_id = {match}")]


def test_a_match_with_a_slip_and_an_undo_is_stored(terminal):
    terminal.write("first.py", FIRST)
    words = "tictactoe", "first", "--plugins", "first.py", "--seat", 1
    keyboard = Keyboard(terminal, *words)
    assert "first: 1" in keyboard.read()
    assert "not a legal move.\nLegal moves: 2 3 4 5 6 7 8 9" in keyboard.type("1\n")
    keyboard.type("5\n")
    assert "x x o\nx o .\n. . ." in keyboard.type("3\n")
    assert "x x .\n. o .\n. . ." in keyboard.type("undo\n")
    keyboard.type("3\n")
    assert "person: win" in keyboard.type("7\n", until="Stored as match 1")
    assert keyboard.leave() == 0

    stored = terminal.sql("SELECT move, nodes FROM moves")
    assert stored == [("1", 7), ("5", None), ("2", 7), ("3", None), ("4", 7), ("7", None)]
    shown = terminal("show", 1).stdout
    assert "seen 1 5 2 3\n" in shown and "moves taken back: 1" in shown
    assert len(terminal.rows("history", "--agent", "person")) == 1
    assert {row["agent"]: row["wins"] for row in terminal.rows("standings")}["person"] == 1
    terminal("resume")
    terminal("verify")
    assert terminal.sql("SELECT count(*) FROM matches") == [(1,)]
    terminal.sql("UPDATE moves SET move = '8' WHERE ply = 6")
    terminal("verify", status=1)


def test_a_persons_long_think_is_no_loss_on_time_for_anyone(terminal, manual_clock, monkeypatch):
    class SlowKeys(io.StringIO):
        def readline(self):
            manual_clock.advance(60)
            return super().readline()

    monkeypatch.setattr("arena.study.play.person.perf_counter", manual_clock.now)
    monkeypatch.setattr(sys, "stdin", SlowKeys("5\n3\n7\n"))
    terminal.write("first.py", FIRST)
    terminal("play", "tictactoe", "first", "--plugins", "first.py", "--seat", 1, "--watchdog", 0.5)
    assert terminal.sql("SELECT count(forfeit) FROM results") == [(0,)]
    assert terminal.sql("SELECT seconds FROM moves") == [(0,), (60,)] * 3


@pytest.mark.parametrize("status", [130, 1])
@pytest.mark.slow
def test_ctrl_c_and_ctrl_d_say_how_to_go_on_and_leave_no_process(terminal, status):
    keyboard = Keyboard(terminal, "tictactoe", "minimax:depth=2")
    keyboard.read()
    keyboard.type("5\n")
    family = psutil.Process(keyboard.host.pid).children(recursive=True)
    if status == 130:
        keyboard.host.send_signal(signal.SIGINT)
    else:
        os.write(keyboard.master, b"\x04")
    keyboard.read(until="--moves '5 1'")
    assert keyboard.leave() == status
    assert terminal.sql("SELECT count(*) FROM tournaments") == [(0,)]
    assert family and not psutil.wait_procs(family, timeout=10)[1]


def test_the_hint_finds_the_win(terminal):
    words = "tictactoe", "random", "--moves", "1 4 2 5", "--isolation", "none"
    assert "Hint from pvs: 3, worth 1.00" in play(terminal, ["hint", "3"], *words)


def test_undo_does_not_roll_the_dice_again(terminal):
    play(terminal, ["left", "up", "right", "resign"], "2048")
    play(terminal, ["left", "up", "undo", "undo", "left", "up", "right", "resign"], "2048")
    assert moves(terminal, 1) == moves(terminal, 2)
    assert terminal.sql("SELECT DISTINCT ending FROM matches") == [("resigned",)]


def test_a_person_who_resigns_loses_and_does_not_forfeit(terminal):
    shown = play(terminal, ["resign"], "tictactoe", "random", "--isolation", "none")
    results = terminal.sql("SELECT outcome, forfeit FROM results ORDER BY seat")
    assert results == [("loss", None), ("win", None)]
    assert "forfeit" not in shown


def test_continuous_simultaneous_moves_are_taken_from_any_of_three_seats(terminal):
    words = "cournot:players=3,rounds=2", "random", "--seat", 1, "--isolation", "none"
    shown = play(terminal, ["nan", "40", "undo", "12.5", "30"], *words)
    assert "'nan' is not a legal move.\nLegal moves: from 0.0 to 90.0" in shown
    assert terminal.sql("SELECT move FROM moves WHERE seat = 1") == [("12.5",), ("30.0",)]


def test_nothing_on_the_screen_depends_on_the_other_seats_card(terminal):
    def screen(cards):
        words = "kuhn", "random", "--moves", cards, "--isolation", "none"
        return play(terminal, ["hint", "undo", "oops", "moves", "quit"], *words)

    assert screen("Q J") == screen("Q K") != screen("J K")
    assert "Hint from" in screen("Q J") and "no undo" in screen("Q J")


def test_an_agent_that_crashes_forfeits(terminal):
    terminal.write("first.py", FIRST.replace("turn.moves[0]", "1 / 0"))
    shown = play(terminal, ["5"], "tictactoe", "first", "--plugins", "first.py")
    assert "first: loss (crash)" in shown


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["tictactoe"], "name an agent"),
        (["tictactoe", "random", "--seat", 2], "from 0 to 1"),
        (["kuhn", "minimax"], "can't play kuhn"),
        (["tictactoe", "random", "--moves", "1 4 2 5 3"], "the game is over"),
        (["tictactoe", "random", "--moves", "1,4,2"], "moves are separated by spaces"),
    ],
)
def test_a_match_that_cant_begin_is_refused(terminal, words, cause):
    assert cause in terminal.error("play", *words)


@pytest.mark.parametrize(
    ("game", "word", "move"),
    [("rps", "Rock", "R"), ("dilemma", "defect", "D"), ("dilemma:noise=0.1", "cooperate", "C")],
)
def test_a_games_own_notation_is_read_where_all_seats_move(terminal, game, word, move):
    screen = play(terminal, ["lizard", word, "resign"], game, "random", "--isolation", "none")
    assert screen.count("is not a legal move") == 1 and moves(terminal)[0] == move


def test_an_opening_is_read_in_that_notation_too(terminal):
    words = "rps", "random", "--isolation", "none", "--moves", "paper scissors"
    play(terminal, ["resign"], *words)
    assert moves(terminal)[:2] == ["P", "S"]
