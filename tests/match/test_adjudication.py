import io

import pytest

import arena
from tests.submissions import hand_in

COUNT = """
import arena

class Count(arena.Game):
    def start(self): return 0
    def to_move(self, state): return state % 2
    def moves(self, state): return ["on"]
    def play(self, state, move): return state + 1
    def is_over(self, state): return state == 20
    def payoffs(self, state): return 0, 0
"""
CLAIM = """
    turn.stats.value = self.values[min(len(turn.history) // 2, len(self.values) - 1)]
    return turn.moves[0]
"""
SCRIPTED = "def __init__(self, says: str = ''): self.values = eval(f'[{says}]'.replace(' ', ','))"
WIN, DRAW = {"adjudicate_win": 0.5}, {"adjudicate_draw": 0.1, "draw_moves": 2}


def play(terminal, game, first, second, **terms):
    """The first match of two agents that report these values, and then keep to the last."""
    hand_in(terminal, "claim", CLAIM, extra=SCRIPTED)
    terminal.write("class/count.py", COUNT)
    agents = [f"claim:says={first}", f"claim:says={second}"]
    plan = arena.Plan(game, agents, plugins=[terminal.folder / "class"], isolation="none", **terms)
    arena.run(plan, db=terminal.folder / "arena.db")
    return terminal.sql(
        "SELECT ending, plies, payoff FROM matches JOIN results ON match_id = id "
        "WHERE number = 1 AND seat = 0"
    )[0]


@pytest.mark.parametrize(
    ("first", "second", "terms", "result"),
    [
        ("1", "-1", {}, ("played", 20, 0)),
        ("0.5", "-0.5", WIN, ("adjudicated", 6, 1)),
        ("-1", "1", WIN, ("adjudicated", 7, -1)),  # The loser has the last word.
        ("1", "-1", WIN | {"win_moves": 1}, ("adjudicated", 2, 1)),
        ("1", "-1 -1 -0.4 -1", WIN, ("adjudicated", 12, 1)),
        ("1 1 None 1", "-1", WIN, ("adjudicated", 12, 1)),
        ("1 1 -1", "-1 -1 1", WIN, ("adjudicated", 11, -1)),
        ("1", "1", WIN, ("played", 20, 0)),
        ("-1", "-1", WIN, ("played", 20, 0)),
        ("1e9", "None", WIN, ("played", 20, 0)),
        ("1", "0", WIN | DRAW, ("played", 20, 0)),
        ("1", "-1", WIN | {"win_moves": 10}, ("played", 20, 0)),
        ("0.1", "-0.1", DRAW, ("adjudicated", 4, 0)),
        ("0", "0", DRAW | {"draw_after": 10}, ("adjudicated", 14, 0)),
        ("0", "0 0.2 0", DRAW, ("adjudicated", 8, 0)),
        ("0", "None", DRAW | {"max_plies": 9}, ("capped", 9, 0)),
    ],
)
def test_a_match_ends_only_when_both_agents_agree(terminal, first, second, terms, result):
    assert play(terminal, "count", first, second, **terms) == result


def test_the_pgn_and_the_history_say_that_a_match_was_adjudicated(terminal):
    pgn = pytest.importorskip("chess.pgn")
    play(terminal, "chess", "1", "-1", opening_plies=0, **WIN)
    game = pgn.read_game(io.StringIO(terminal("export", "--format", "pgn").stdout))
    assert (game.headers["Termination"], game.headers["Result"]) == ("adjudication", "1-0")
    assert "adjudicated as a win for White" in " ".join(" ".join(game.end().comments).split())
    assert "(adjudicated)" in terminal("history").stdout
    assert "2 matches, 2 adjudicated" in terminal("resume").stdout


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        ("tictactoe --win-moves 2", "add --adjudicate-win"),
        ("tictactoe --adjudicate-win 0.5 --draw-after 0", "add --adjudicate-draw"),
        ("tictactoe --adjudicate-win 0", "must be above 0"),
        ("tictactoe --adjudicate-win nan", "can't be nan"),
        ("tictactoe --adjudicate-win 0.1 --adjudicate-draw 0.2", "above adjudicate-draw"),
        ("kuhn --adjudicate-win 0.5", "that one of two seats wins"),
    ],
)
def test_rules_that_cannot_apply_are_refused(terminal, words, complaint):
    assert complaint in terminal.error("run", *words.split(), "random", "random")


def test_a_threshold_in_centipawns_draws_a_warning(terminal):
    done = terminal("run", "tictactoe", "random", "random", "--adjudicate-win", 600, "--dry-run")
    assert "usually run from -1 to 1" in done.stderr


@pytest.mark.parametrize(
    ("first", "second", "threshold", "warned"),
    [
        ("9", "-0.7", 0.6, ["claim:says=9"]),
        ("1", "-1", 0.6, []),
        ("9", "-9", 5, []),  # The threshold is on their scale.
        ("9", "9", 0.6, []),  # No match is adjudicated.
    ],
)
def test_values_on_a_larger_scale_than_the_threshold_draw_one_warning(
    terminal, caplog, first, second, threshold, warned
):
    play(terminal, "count", first, second, adjudicate_win=threshold)
    assert [text.split()[0] for text in caplog.messages if "still open" in text] == warned
