from itertools import product

import pytest

import arena
from arena_games.repeated.cournot import Cournot
from arena_games.repeated.dilemma import Dilemma
from arena_games.repeated.rps import RockPaperScissors


def test_paper_covers_rock_which_blunts_scissors_which_cut_paper():
    game = RockPaperScissors(rounds=1)
    payoffs = {
        a + b: game.payoffs(game.play(game.start(), (a, b))) for a, b in product("RPS", "RPS")
    }
    assert {pair for pair in payoffs if payoffs[pair] == (1, -1)} == {"PR", "RS", "SP"}
    assert {pair for pair in payoffs if payoffs[pair] == (0, 0)} == {"RR", "PP", "SS"}


def test_a_move_may_be_written_as_its_word():
    rps, dilemma = RockPaperScissors(), Dilemma()
    assert rps.read_move(rps.start(), "Scissors") == "S"
    assert dilemma.read_move(dilemma.start(), "defect") == "D"


def test_the_dilemma_pays_3_0_5_and_1():
    game = Dilemma(rounds=4)
    assert game.payoffs(game.read_position("C,C,D,D/C,D,D,D")) == (3 + 0 + 1 + 1, 3 + 5 + 1 + 1)


def test_noise_reverses_each_move_on_its_own():
    game = Dilemma(rounds=1, noise=0.1)
    meant = game.play(game.start(), ("C", "D"))
    outcomes = [game.payoffs(game.play(meant, slip)) for slip in game.moves(meant)]
    odds = dict(zip(outcomes, game.weights(meant), strict=True))
    assert odds == pytest.approx({(0, 5): 0.81, (1, 1): 0.09, (3, 3): 0.09, (5, 0): 0.01})


def test_under_noise_a_seat_cannot_tell_a_slip_from_a_defection():
    game = Dilemma(noise=0.1)
    slipped = game.play(game.play(game.start(), ("C", "C")), "slip-1")
    meant = game.play(game.play(game.start(), ("C", "D")), "no-slip")
    assert game.view(slipped, 0) == game.view(meant, 0)
    assert game.move_seen(game.play(game.start(), ("C", "C")), "slip-1", 0) == "C,D"
    assert game.traits & arena.Trait.HIDDEN
    assert not Dilemma().traits & (arena.Trait.HIDDEN | arena.Trait.CHANCE)


@pytest.mark.parametrize(
    ("made", "profits"),
    [((30, 30), [900, 900]), ((45, 0), [2025, 0]), ((90, 20.5), [-900, -205])],
    ids=["equilibrium", "monopoly", "glut"],
)
def test_cournot_profit_is_quantity_times_price_less_cost(made, profits):
    game = Cournot(rounds=1)
    assert game.payoffs(game.play(game.start(), tuple((each,) for each in made))) == profits
    assert game.payoff_range == (-900, 2025)


@pytest.mark.parametrize("text", ["C,C/C", "C", "C,C,C/D,D,D", "C/X", "/"])
def test_an_impossible_history_is_refused(text):
    with pytest.raises(ValueError, match=r"equally long|only 2 rounds|not a legal move"):
        Dilemma(rounds=2).read_position(text)
