from random import Random

import pytest

import arena
from arena_games.pig import Pig
from tests.self_play import after


@pytest.mark.parametrize("players", [2, 3, 6])
def test_random_games_run_as_in_openspiel(players):
    pyspiel = pytest.importorskip("pyspiel")
    game, rng = Pig(players, goal=20), Random(players)
    for _ in range(20):
        peer = pyspiel.load_game("pig", {"players": players, "winscore": 20}).new_initial_state()
        state = game.start()
        while not peer.is_terminal():
            assert not game.is_over(state)
            assert game.to_move(state) == peer.current_player()
            actions = peer.legal_actions()
            names = range(1, 7) if peer.is_chance_node() else ("roll", "hold")
            assert list(game.moves(state)) == [names[action] for action in actions]
            peer.apply_action(action := rng.choice(actions))
            state = game.play(state, names[action])
        assert game.is_over(state)
        assert game.payoffs(state) == pytest.approx(peer.returns())


def test_a_one_loses_the_stake_and_a_hold_banks_it():
    game = Pig()
    staked = after(game, "roll", "6", "roll", "3")
    assert game.position_text(after(game, "roll", "1", state=staked)) == "0,0 1 0"
    assert game.position_text(after(game, "hold", state=staked)) == "9,0 1 0"
    assert game.to_move(after(game, "roll")) == arena.CHANCE


@pytest.mark.parametrize(("position", "chance"), [("0,0 0 0", 0.5306), ("22,0 0 0", 0.6941)])
def test_the_evaluation_is_near_the_chance_under_optimal_play(position, chance):
    # The chances come from value iteration (Neller and Presser, 2004).
    game = Pig()
    guess = (game.evaluate(game.read_position(position), 0) + 1) / 2
    assert guess == pytest.approx(chance, abs=0.01)


@pytest.mark.parametrize("text", ["1,2,3 0 0", "0,0 2 0", "100,0 0 0", "90,0 0 16", "0,200 0 0"])
def test_an_impossible_position_is_refused(text):
    with pytest.raises(ValueError, match="seat"):
        Pig().read_position(text)
