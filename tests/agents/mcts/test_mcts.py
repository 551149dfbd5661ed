"""Monte Carlo tree search on kernels, in both of its forms."""

import random

import pytest

import arena
from arena_agents.mcts import MCTS
from arena_games.checkers import Checkers
from arena_games.chess import Chess
from arena_games.connect4 import ConnectFour
from arena_games.othello import Othello
from tests.searches import after, brute_force, random_position, search


@pytest.mark.parametrize("compiled", [True, False])
@pytest.mark.parametrize(
    ("game", "plies"), [(ConnectFour(4, 4), 9), (Othello(), 55), (Othello("discs"), 55)]
)
def test_a_proof_has_the_true_value_and_a_move_that_keeps_it(game, plies, compiled):
    solve = brute_force(game)
    for seed in range(10):
        state = random_position(game, seed, plies)
        move, stats = search(MCTS(compiled=compiled), game, state, nodes=3_000)
        if stats.ends_in is not None:
            payoff, _ = solve(state)
            assert stats.value == (-payoff if game.to_move(state) else payoff)
            assert solve(game.play(state, move))[0] == payoff


@pytest.mark.parametrize("compiled", [True, False])
def test_it_proves_a_double_threat_and_blocks_a_single_one(compiled):
    game, agent = ConnectFour(), MCTS(compiled=compiled)
    move, stats = search(agent, game, game.read_position("4455"), nodes=5_000)
    assert game.move_text(move) in "36"
    assert (stats.value, stats.ends_in) == (1, 3)
    assert game.move_text(search(agent, game, game.read_position("12121"), nodes=300)[0]) == "1"


def test_compiled_playouts_estimate_the_mean_of_random_play():
    game, rng, payoffs = ConnectFour(), random.Random(1), []
    for _ in range(10_000):
        state = after(game, "4")
        while not game.is_over(state):
            state = game.play(state, rng.choice(game.moves(state)))
        payoffs.append(game.payoffs(state)[0])
    move, stats = search(MCTS(exploration=100), game, nodes=700_000, depth=1)
    assert game.move_text(move) == "4"
    assert stats.value == pytest.approx(sum(payoffs) / 10_000, abs=0.03)  # Three standard errors


@pytest.mark.parametrize(
    "game", [ConnectFour(), Othello(), Checkers(), Chess()], ids=lambda g: g.name
)
def test_the_turns_generator_decides_the_search(game):
    agent = MCTS()

    def stats(seed):
        turn = arena.Turn.at(game, game.start(), arena.Budget(nodes=300), seed=seed)
        agent.choose(turn)
        after(game, " ".join(map(game.move_text, turn.stats.pv)))
        return turn.stats

    assert stats(1) == stats(1) != stats(2)
    assert stats(1).nodes == 300


def test_a_change_of_exploration_holds_from_the_next_move():
    game, changed = ConnectFour(), MCTS()
    usual = search(changed, game, nodes=300)[1]
    changed.exploration = 0.1
    assert search(changed, game, nodes=300)[1] == search(MCTS(0.1), game, nodes=300)[1] != usual
