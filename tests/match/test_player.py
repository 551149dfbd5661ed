"""What an agent returns, prepares and reports."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import arena
from arena.match.legality import identify
from arena.process.forfeit import Forfeit
from arena_games.othello import Othello
from tests.submissions import forfeits, hand_in, outputs


class Listed(arena.Game):
    start = to_move = moves = play = is_over = payoffs = None


class Mixed(Listed):
    def move_text(self, move):
        return "take-all" if move == "all" else str(move)


@pytest.mark.parametrize(
    ("game", "moves", "returned", "index"),
    [
        (Listed, (1, 2, 3), np.int64(2), 1),
        (Listed, (1, 2, 3), "3", 2),
        (Listed, ("1", "2"), 2, 1),
        (Listed, ((0, 1), (1, 0)), [1, 0], 1),
        (Listed, ((0, 1), (1, 0)), np.array([1, 0]), 1),
        (Listed, ([1], [2]), [2], 1),
        (Listed, (None, 1), None, 0),
        (Mixed, (1, "all"), "all", 1),
        (Mixed, (1, "all"), "take-all", 1),
        (Mixed, ("all", 1), "1", 1),
    ],
)
def test_a_legal_move_is_known_in_any_of_its_forms(game, moves, returned, index):
    assert identify(game(), moves, returned) == index


@given(st.integers(-200, 200) | st.booleans() | st.none() | st.floats())
def test_nothing_that_is_not_in_the_list_is_played(returned):
    game, moves = Othello(), (0, 1, 19, 63)
    if returned in moves and not isinstance(returned, bool):
        assert moves[identify(game, moves, returned)] == returned
    else:
        with pytest.raises(Forfeit):
            identify(game, moves, returned)


def test_the_message_shows_what_was_returned_and_what_was_legal():
    with pytest.raises(Forfeit, match=r"returned -1, but turn.moves holds 19 \(d3\), 63 \(h8\)$"):
        identify(Othello(), (19, 63), -1)


@pytest.mark.parametrize("level", ["none", "process"])
def test_each_match_gets_a_fresh_copy_of_what_prepare_left(terminal, level):
    extra = """
        def __init__(self): self.filled, self.moves_made = {}, 0
        def prepare(self, game):
            print("prepared")
            self.filled["key"], self.seen, self.pair = 1, [], (game, self)
            self.big, self.function = b"x" * 2**21, lambda: "kept"
        def start(self, game, seat):
            print(self.filled, self.seen, self.moves_made, len(self.big), self.function())
            print(self.pair[0] is game, self.pair[1] is self)
    """
    body = "self.seen.append(1); self.moves_made += 1; return turn.moves[0]"
    hand_in(terminal, "ready", body, extra=extra)
    words = ["--plugins", "class", "--rounds", "2", "--isolation", level]
    terminal("run", "tictactoe", "ready", "random", *words)
    assert outputs(terminal, "ready") == {"prepared", "{'key': 1} [] 0 2097152 kept", "True True"}
    assert terminal.sql("SELECT count(*) FROM logs WHERE output LIKE '%prepared%'") == [(1,)]


def test_an_agent_that_reports_far_more_nodes_than_allowed_is_named_once(terminal):
    hand_in(terminal, "greedy_one", "turn.stats.nodes = 50_000; return turn.moves[0]")
    words = ["greedy_one", "alphabeta", "--plugins", "class", "--nodes", "100", "--rounds", "2"]
    warnings = terminal("run", "tictactoe", *words).stderr
    assert warnings.count("reports") == 1
    assert "greedy_one reports 50,000 nodes for one move, but --nodes allows 100" in warnings


def test_a_breakpoint_under_isolation_says_how_to_debug(terminal):
    hand_in(terminal, "stops", "breakpoint()\nreturn turn.moves[0]")
    terminal("run", "tictactoe", "stops", "random", "--plugins", "class")
    assert set(forfeits(terminal)) == {"it reached a breakpoint; to debug it, add --isolation none"}


def test_what_prepare_left_still_refers_to_the_same_objects(terminal):
    extra = """
        def __init__(self): self.early = []
        def prepare(self, game):
            self.table, self.small = {}, []
            self.search, self.alias = [self.table, self.early], self.table
            self.big = [self.small, b"x" * 2**21]
        def start(self, game, seat):
            print(self.search[0] is self.table is self.alias, self.search[1] is self.early,
                  self.big[0] is self.small, self.table)
            self.table["used"] = True
    """
    hand_in(terminal, "ready", extra=extra)
    terminal("run", "tictactoe", "ready", "random", "--plugins", "class", "--isolation", "none")
    assert outputs(terminal, "ready") == {"True True True {}"}
