"""The agents that guess at what they can't see: ismcts, equity and density."""

from statistics import mean, stdev

import pytest

import arena
from arena_agents.baselines import Random
from arena_agents.game_specific import Density, Equity
from arena_agents.mcts import ISMCTS
from arena_games.battleship.game import Battleship
from arena_games.pig import Pig
from arena_games.poker.holdem import Holdem
from arena_games.poker.kuhn import Kuhn
from arena_games.poker.leduc import Leduc
from arena_games.repeated.dilemma import Dilemma
from tests.self_play import after, final_state, payoffs_in_every_seat


@pytest.mark.parametrize(
    ("game", "agent", "deals"),
    [(Leduc(), ISMCTS(), 150), (Holdem(), Equity(), 200), (Holdem(4), Equity(), 100)],
    ids=["ismcts", "equity", "equity-of-four"],
)
@pytest.mark.slow
def test_it_beats_random_at_poker_beyond_the_interval(game, agent, deals):
    means = payoffs_in_every_seat(game, agent, Random(), range(deals), arena.Budget(nodes=60))
    assert mean(means) > 1.96 * stdev(means) / deals**0.5


@pytest.mark.parametrize(("cards", "move", "value"), [("QK", "call", 2), ("QJ", "fold", -1)])
def test_ismcts_calls_with_the_best_card_and_folds_the_worst(cards, move, value):
    turn = arena.Turn.at(Kuhn(), after(Kuhn(), *cards, "bet"), arena.Budget(nodes=50))
    assert (ISMCTS().choose(turn), turn.stats.value, turn.stats.nodes) == (move, value, 50)


def test_ismcts_finds_the_dominant_simultaneous_move():
    game = Dilemma(rounds=1)
    assert ISMCTS().choose(arena.Turn.at(game, game.start(), seat=1)) == "D"


def test_ismcts_leaves_open_games_to_mcts():
    assert "mcts" in ISMCTS.objection(Pig())


def test_equity_gives_aces_their_known_share():
    # Against one random hand, a pair of aces takes 85.2% of the pot.
    game = Holdem()
    turn = arena.Turn.at(game, after(game, "2c", "As", "7d", "Ah"), arena.Budget(nodes=5_000))
    assert Equity().choose(turn) == "raise"
    assert (turn.stats.value + 2) / 4 == pytest.approx(0.852, abs=0.015)


def test_equity_folds_a_hopeless_hand_to_a_bet():
    game = Holdem()
    state = after(game, "Ac", "2c", "Ad", "3d", "call", "check", "Ks", "Qs", "9h", "check", "check")
    state = after(game, "8h", "check", "check", "6s", "bet", state=state)
    assert Equity().choose(arena.Turn.at(game, state)) == "fold"


FLEETS = [ship for ship in ("E3-E7", "A1-A4", "B1-B3", "C1-C3", "J1-J2") for _ in range(2)]


@pytest.mark.parametrize("agent", [Density(), ISMCTS()], ids=lambda agent: agent.name)
def test_two_hits_in_a_row_are_followed_along_the_row(agent):
    game = Battleship()
    state = after(game, *FLEETS, "E4", "J10", "E5", "J9")
    assert game.move_text(agent.choose(arena.Turn.at(game, state))) in ("E3", "E6")


def test_density_opens_in_the_centre():
    game = Battleship()
    shot = Density().choose(arena.Turn.at(game, after(game, *FLEETS)))
    assert game.move_text(shot) in ("E5", "E6", "F5", "F6")


def test_density_sinks_a_fleet_in_about_half_of_randoms_95_shots():
    ends = [final_state(Battleship(), [Density(), Random()], seed) for seed in range(12)]
    assert all(Battleship().payoffs(end) == (1, -1) for end in ends)
    assert mean(len(end[1].shots) for end in ends) < 52
