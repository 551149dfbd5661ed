"""However little it is given, an agent answers with a legal move and says what it spent."""

import pytest

import arena
import arena_agents
from arena_games.backgammon.game import Backgammon
from arena_games.battleship.game import Battleship
from arena_games.pig import Pig
from arena_games.poker.holdem import Holdem
from arena_games.poker.kuhn import Kuhn
from arena_games.repeated.cournot import Cournot
from arena_games.repeated.dilemma import Dilemma
from arena_games.twenty48 import Twenty48
from tests.self_play import random_states

GAMES = [
    *(Backgammon(), Pig(3, 10), Twenty48(), Kuhn(), Holdem(3), Battleship()),
    *(Dilemma(9), Dilemma(9, noise=0.1), Cournot(3, 5)),
]
PAIRS = [
    pytest.param(game, agent, id=f"{game.name}-{agent.name}")
    for game in GAMES
    for agent in arena_agents.arena_agents()
    if game.traits in agent.plays and game.name in (agent.games or [game.name])
    if not (agent.name == "cfr" and game.name == "dilemma")  # It takes a second to refuse that.
    if not agent.objection(game)
]


@pytest.mark.parametrize(("game", "agent"), PAIRS)
@pytest.mark.parametrize(
    "budget",
    [arena.Budget(nodes=1), arena.Budget(seconds=0), arena.Budget(nodes=9, depth=1)],
    ids=["one-node", "no-time", "one-ply"],
)
def test_a_starved_agent_still_moves(game, agent, budget):
    states = [s for s in list(random_states(game, 1))[:-1] if game.to_move(s) != arena.CHANCE]
    for state in (states[0], states[-1]):
        turn = arena.Turn.at(game, state, budget)
        assert agent().choose(turn) in turn.moves
        assert turn.stats.depth in (None, 0, 1)
        assert budget.nodes is None or 1 <= turn.stats.nodes <= budget.nodes
