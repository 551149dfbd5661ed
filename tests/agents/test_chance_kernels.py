"""On a chance kernel, each compiled search equals its Python form."""

from ctypes import c_int64
from random import Random

import pytest

import arena
from arena.kernel import find_kernel_form
from arena_agents.expectiminimax import Expectiminimax
from arena_agents.mcts import MCTS
from arena_games.backgammon.game import Backgammon
from arena_games.pig import Pig
from arena_games.twenty48 import Twenty48
from tests.self_play import random_states

GAMES = {
    "2048": Twenty48(),
    "backgammon": Backgammon(),
    "pig": Pig(),
    "short pig": Pig(goal=12),
    "pig for three": Pig(players=3, goal=15),
    "pig for six": Pig(players=6, goal=30),
}
every_game = pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)


def decisions(game, seed):
    """A few from all through a random game, and the last ones, where the end is in sight."""
    states = [state for state in list(random_states(game, seed))[:-1] if game.to_move(state) >= 0]
    return states[:: max(len(states) // 3, 1)] + states[-4:]


def result(agent, game, state, **budget):
    turn = arena.Turn.at(game, state, arena.Budget(**budget), seed=5)
    return agent.choose(turn), turn.stats, turn.rng.random()


@every_game
def test_the_kernel_has_the_games_rules(game):
    form = find_kernel_form(game)
    rules, seats = form.rules, range(game.players)
    moves, child = (c_int64 * rules.max_moves)(), (c_int64 * rules.words)()
    for state in (state for seed in range(3) for state in random_states(game, seed)):
        words = (c_int64 * rules.words).from_buffer_copy(form.encode(state))
        assert rules.is_over(words) == game.is_over(state)
        if game.is_over(state):
            assert [rules.payoff(words, seat) for seat in seats] == list(game.payoffs(state))
            continue
        assert words[0] == game.to_move(state)
        for seat in seats:
            assert rules.evaluate(words, seat) == game.evaluate(state, seat)
        listed = moves[: rules.moves(words, moves)]
        for word, move in zip(listed, game.moves(state), strict=True):
            rules.play(words, word, child)
            assert bytes(child) == form.encode(game.play(state, move))
        if words[0] == arena.CHANCE:
            assert [rules.weight(words, word) for word in listed] == list(game.weights(state))


@pytest.mark.parametrize(
    ("name", "depth"), [("2048", 3), ("backgammon", 2), ("pig", 5), ("short pig", 5)]
)
@pytest.mark.parametrize("options", [{}, {"star1": False}, {"table": False}], ids=str)
def test_expectiminimax_is_equal_at_a_fixed_depth(name, depth, options):
    game = GAMES[name]
    compiled, plain = (Expectiminimax(depth, compiled=each, **options) for each in (True, False))
    for state in decisions(game, len(options))[1 if name == "2048" else 0 :]:
        assert result(compiled, game, state) == result(plain, game, state)


@every_game
@pytest.mark.parametrize("nodes", [1, 3, 60, 1_500])
def test_expectiminimax_is_equal_wherever_the_budget_ends(game, nodes):
    compiled, plain = Expectiminimax(), Expectiminimax(compiled=False)
    for state in decisions(game, nodes):
        assert result(compiled, game, state, nodes=nodes) == result(plain, game, state, nodes=nodes)


@every_game
def test_mcts_is_equal_for_a_seed(game):
    compiled, plain = MCTS(), MCTS(compiled=False)
    states = decisions(game, 1)
    is_quick = isinstance(game, Pig) and game.goal < 20
    for state in states:
        nodes = 400 if is_quick or state in states[-3:] else 25
        for budget in ({"nodes": nodes}, {"nodes": 30, "depth": 2}):
            assert result(compiled, game, state, **budget) == result(plain, game, state, **budget)


def test_mcts_is_equal_where_playouts_outlast_the_cap():
    game = Pig(players=3)
    game.max_plies = 7
    compiled, plain = (
        result(MCTS(0.5, each), game, game.start(), nodes=500) for each in (True, False)
    )
    assert compiled == plain


@pytest.mark.parametrize("agent", [Expectiminimax(), MCTS()], ids=lambda agent: agent.name)
def test_a_changed_rule_is_obeyed(agent):
    class Timid(Pig):
        def moves(self, state):
            return ("hold",)

    class Doubled(Pig):
        def __init__(self):
            super().__init__(goal=5)
            self.payoff_range = (-2, 2)

    assert result(agent, Timid(), Timid().start(), nodes=5)[0] == "hold"
    assert result(agent, Doubled(), Doubled().read_position("0,0 0 6"), nodes=5)[1].value == 2
    game = Pig()
    game.payoffs = lambda state: (0.25, -0.25)
    assert result(agent, game, game.read_position("0,0 0 100"), nodes=5)[1].value == 0.25


def test_tiles_too_large_for_the_kernel_are_searched_all_the_same():
    game = Twenty48()
    state = game.read_position("32768,32768,4,2/8,4,2,4/4,2,4,2/2,4,2,4")
    for agent in (Expectiminimax(2), MCTS()):
        assert result(agent, game, state, nodes=20)[1].value >= 65_536


def test_mcts_draws_from_a_generator_of_another_kind():
    class Counting(Random):
        draws = 0

        def random(self):
            self.draws += 1
            return super().random()

    turn = arena.Turn.at(Pig(), Pig().start(), arena.Budget(nodes=5))
    turn.rng = Counting(1)
    MCTS().choose(turn)
    assert turn.rng.draws > 5
