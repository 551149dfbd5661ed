import pytest

import arena
from arena.discovery.catalog import Catalog
from tests.submissions import NIM, hand_in

CATALOG = Catalog()
GUESS = """
import arena

class Guess(arena.Game):
    chance = hidden = True
    def start(self): return ()
    def to_move(self, state): return (arena.CHANCE, 0, 1)[len(state)]
    def moves(self, state): return (1, 2, 3)
    def play(self, state, move): return (*state, move)
    def is_over(self, state): return len(state) == 3
    def payoffs(self, state): return (-1, 1) if state[0] == state[2] else (1, -1)
    def view(self, state, seat): return len(state), state[1:]
    def move_seen(self, state, move, seat): return str(move) if state else "?"
"""


def bundled(kind, plugin):
    return [info.name for info in CATALOG.infos(kind) if info.source.name == plugin]


def problems(target, **terms):
    results = arena.check(target, **terms)
    assert results
    return {each.check: each.problem for each in results if each.problem}


@pytest.mark.parametrize(
    "game",
    [*bundled("game", "games"), "kuhn:players=3", "holdem:players=6", "dilemma:noise=0.1"],
)
def test_every_bundled_game_passes(game):
    assert problems(game, matches=3) == {}


@pytest.mark.parametrize("agent", bundled("agent", "agents"))
def test_every_bundled_agent_passes(agent):
    assert problems(agent, limits=arena.Limits(nodes=30), isolation="none") == {}


@pytest.mark.parametrize(
    ("source", "fault", "check"),
    [
        (NIM, "", None),
        (NIM, "def start(self): return [7, 0]", "play, immutability"),
        (NIM, "def move_text(self, move): return 'take'", "move text"),
        (NIM, "def payoffs(self, state): return 1, 1", "payoffs"),
        (NIM, "def payoffs(self, state): return 2, -2", "payoffs"),
        (NIM, "def evaluate(self, state, seat): return 1", "evaluation"),
        (
            NIM,
            "def position_text(self, state): return str(state[0])\n"
            "    def read_position(self, text): return int(text), 0",
            "position text",
        ),
        (
            NIM,
            "def play(self, s, m): return max(0, s[0] - __import__('random').randint(1, 3)), 0",
            "moves",
        ),
        (GUESS, "", None),
        (GUESS, "def view(self, state, seat): return state", "no leak"),
        (GUESS, "def view(self, state, seat): return state[:1] if state[1:] else 0", "no leak"),
        (GUESS, "def moves(self, state): return range(1, 3 + state[0] if state else 4)", "no leak"),
        (GUESS, "def sample(self, view, rng): return ()", "samples"),
    ],
)
def test_a_game_fails_the_check_whose_rule_it_breaks(terminal, source, fault, check):
    assert set(problems(terminal.write("game.py", f"{source}    {fault}\n"))) == {check} - {None}


@pytest.mark.parametrize(
    ("body", "check"),
    [
        ("return turn.rng.choice(turn.moves)", None),
        ("return (", "loads"),
        ("return 1 / 0", "runs"),
        ("return 0", "legal moves"),
        ("while True: pass", "time"),
        ("turn.stats.nodes = time.time_ns() % 10**9; return turn.moves[0]", "repeats"),
    ],
)
def test_an_agent_fails_the_check_whose_rule_it_breaks(terminal, body, check):
    path = hand_in(terminal, "mine", body)
    rows = terminal.rows("check", path, "--watchdog", "1", status=int(check is not None))
    assert {row["check"] for row in rows if row["problem"]} == {check} - {None}


@pytest.mark.parametrize("base", ["AlphaBeta", "PVS"])
def test_an_evaluation_that_returns_nothing_is_caught(terminal, base):
    source = f"from arena_agents import {base}\nclass Mine({base}):\n    def evaluate(*_): pass"
    found = problems(terminal.write("mine.py", source), isolation="none")
    assert "evaluate returned None; return a number" in found["runs"]


def test_an_agent_for_another_game_fails_and_stops_nothing(terminal):
    hand_in(terminal, "picky", extra="games = ['chess']")
    hand_in(terminal, "sound")
    results = arena.check(terminal.folder / "class", game="tictactoe", isolation="none")
    assert [each.check for each in results if each.problem] == ["fits the game"]
    assert results[-1][:2] == ("sound in tictactoe", "repeats")


def test_a_search_that_never_evaluates_is_not_compared_with_python(terminal):
    source = (
        "from arena_agents import MCTS\nclass Mine(MCTS):\n    def evaluate_board(*_): return 0"
    )
    terms = {"game": "connect4", "limits": arena.Limits(nodes=30), "isolation": "none"}
    assert set(problems(terminal.write("mine.py", source), **terms)) == {"methods"}


def test_a_crash_in_a_game_that_nobody_named_suggests_naming_one(terminal):
    path = hand_in(terminal, "mine", "return turn.game.cells(turn.state)[5, 6]")
    assert problems(path, isolation="none")["runs"].endswith("add --game")
    assert "--game" not in problems(path, game="tictactoe", isolation="none")["runs"]


BOARD = """
import arena

class Fill(arena.BoardGame):
    max_plies = 20
    def __init__(self): self.compiled = False
    def initial_board(self): return [[0, 0, 0]]
    def legal_moves(self, board, player): return [c for c in range(3) if board[0, c] == 0]
    def make_move(self, board, player, move): board[0, move] = player
"""


def test_a_move_that_is_made_on_a_copy_of_the_board_is_caught(terminal):
    assert problems(terminal.write("sound.py", BOARD)) == {}
    copying = terminal.write("copying.py", BOARD.replace("board[0, move]", "board.copy()[0, move]"))
    assert "never changed the board" in problems(copying)["play, immutability"]


def test_a_fault_is_never_placed_in_the_standard_library(terminal):
    letters = terminal.write("letters.py", BOARD.replace("[[0, 0, 0]]", "[['.', '.', '.']]"))
    assert ".py, line" not in problems(letters)["builds"]


def test_a_search_that_never_stops_is_not_advised_a_flag_that_the_check_refuses(terminal):
    path = hand_in(terminal, "mine", "while True: pass")
    (problem,) = problems(path, algorithm="minimax", limits=arena.Limits(watchdog=1)).values()
    assert "turn.budget.depth" in problem and "--move-time" not in problem


def test_a_forfeit_in_the_repeat_alone_is_not_blamed_on_the_schedule(terminal):
    log = terminal.folder / "matches.log"
    tires = f"def start(self, *_): open({str(log)!r}, 'a').write('.')"
    body = f"return 0 if os.path.getsize({str(log)!r}) > 2 else turn.moves[0]"
    found = problems(hand_in(terminal, "mine", body, extra=tires), isolation="none")
    assert list(found) == ["repeats"] and "schedule" not in found["repeats"]
