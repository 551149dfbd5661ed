import pytest

import arena
from arena_agents.minimax import Solver
from arena_games import Othello
from tests.games import perft_figures
from tests.games.boards import after, random_game, texts
from tests.reference import lines_of

GAME = Othello()
SHORTEST_GAME = "e6 f4 e3 f6 g5 d6 e7 f5 c5"  # Black takes all 13 discs.


def test_perft_matches_the_published_counts():
    counts = perft_figures.OTHELLO[:10]
    assert [GAME.perft(GAME.start(), depth) for depth in range(1, 11)] == counts


def test_random_games_agree_with_openspiel_move_for_move():
    peer, passes = pytest.importorskip("pyspiel").load_game("othello"), 0
    for seed in range(100):
        theirs = peer.new_initial_state()
        for state, move in random_game(GAME, seed):
            actions = {theirs.action_to_string(action): action for action in theirs.legal_actions()}
            assert texts(GAME, state) == sorted(actions)
            assert GAME.to_move(state) == theirs.current_player()
            theirs.apply_action(actions[GAME.move_text(move)])
            passes += "pass" in actions
        assert theirs.is_terminal()
        assert list(GAME.payoffs(GAME.play(state, move))) == theirs.returns()
    assert passes


def test_the_fforum_positions_have_their_listed_moves():
    for line in lines_of("fforum-1-19.obf") + lines_of("fforum-20-39.obf"):
        listed = sorted(scored.strip()[:2].lower() for scored in line.split(";")[1:-1])
        assert texts(GAME, GAME.read_position(line)) == listed


def test_disc_scoring_gives_the_empty_squares_to_the_winner():
    discs = Othello(scoring="discs")
    assert discs.payoffs(after(discs, SHORTEST_GAME)) == (64, -64)
    assert GAME.payoffs(after(GAME, SHORTEST_GAME)) == (1, -1)


def test_equal_discs_are_a_draw():
    state = GAME.read_position("X" * 32 + "O" * 32 + " O")
    assert GAME.is_over(state)
    assert GAME.payoffs(state) == (0, 0)


def test_taking_a_corner_is_noisy_and_comes_first():
    state = GAME.read_position("-OX-----" + "-" * 19 + "OX------XO" + "-" * 27 + " X")
    noisy = [move for move in GAME.moves(state) if GAME.is_noisy(state, move)]
    assert [GAME.move_text(move) for move in noisy] == ["a1"]
    assert max(GAME.moves(state), key=lambda move: GAME.priority(state, move)) in noisy


def test_the_drawing_has_row_one_on_top():
    lines = GAME.draw(after(GAME, "D3")).splitlines()
    assert lines[2:5] == ["3  . . . X . . . .", "4  . . . X X . . .", "5  . . . X O . . ."]
    assert lines[-1] == "   a b c d e f g h"


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("X" * 63 + " X", "64 squares"),
        ("X" * 64 + " -", "the mover, X or O"),
        ("X" * 63 + "B X", "'B' is no disc"),
        ("-" * 64 + " X", "d4 is empty"),
    ],
)
def test_an_invalid_position_is_refused_with_its_reason(text, reason):
    with pytest.raises(ValueError, match=reason):
        GAME.read_position(text)


def test_an_unknown_scoring_is_refused():
    with pytest.raises(ValueError, match="win or discs"):
        Othello(scoring="points")


@pytest.mark.parametrize("number", [1, 4, 9, 18])
def test_the_solver_gives_an_fforum_position_its_score(number):
    line = lines_of("fforum-1-19.obf")[number - 1]
    score = int(line.split(";")[1].partition(":")[2])
    for game, value in ((Othello(scoring="discs"), score), (GAME, (score > 0) - (score < 0))):
        turn = arena.Turn.at(game, game.read_position(line), arena.Budget())
        Solver().choose(turn)
        assert turn.stats.value == value
