"""The dilemma's strategies, and best_response."""

import pytest

import arena
from arena_agents.equilibrium import BestResponse
from arena_agents.game_specific.dilemma import (
    AlwaysCooperate,
    AlwaysDefect,
    Grudger,
    Pavlov,
    Strategy,
    TitForTat,
)
from arena_games.pig import Pig
from arena_games.repeated.cournot import Cournot
from arena_games.repeated.dilemma import Dilemma
from arena_games.repeated.rps import RockPaperScissors
from tests.self_play import final_state


class Alternator(Strategy):
    def cooperates(self, own, other):
        return len(own) % 2 == 0


class Suspicious(Strategy):
    def cooperates(self, own, other):
        return other[-1:] == ("C",)


class Always(arena.Agent):
    def __init__(self, move):
        self.move = move

    def choose(self, turn):
        return self.move


COLUMNS = (TitForTat, Grudger, AlwaysDefect, AlwaysCooperate, Pavlov, Alternator, Suspicious)
# The row's score over 200 rounds, as Axelrod 4.13.1 plays them.
SCORES = {
    TitForTat: [600, 600, 199, 600, 600, 498, 500],
    Grudger: [600, 600, 199, 600, 600, 597, 203],
    AlwaysDefect: [204, 204, 200, 1000, 600, 600, 200],
    AlwaysCooperate: [600, 600, 0, 600, 600, 300, 597],
    Pavlov: [600, 600, 100, 600, 600, 450, 401],
}


@pytest.mark.parametrize("row", SCORES)
def test_the_score_table_is_axelrods(row):
    assert [final_state(Dilemma(), [row(), column()]).scores[0] for column in COLUMNS] == SCORES[
        row
    ]
    assert [final_state(Dilemma(), [column(), row()]).scores[1] for column in COLUMNS] == SCORES[
        row
    ]


def test_under_noise_pavlov_forgives_itself_and_grudger_does_not():
    game = Dilemma(noise=0.05)
    assert min(final_state(game, [Pavlov(), Pavlov()]).scores) > 500
    assert max(final_state(game, [Grudger(), Grudger()]).scores) < 350


@pytest.mark.parametrize("players", [2, 3, 6])
def test_best_responses_reach_the_cournot_equilibrium(players):
    game = Cournot(players, demand=130, cost=25)
    end = final_state(game, [BestResponse() for _ in range(players)])
    equilibrium = (130 - 25) / (players + 1)
    assert [past[-1][0] for past in end.played] == pytest.approx([equilibrium] * players, abs=0.01)


def test_the_reply_to_a_fixed_quantity_is_half_of_what_is_left():
    end = final_state(Cournot(rounds=2), [Always((17.0,)), BestResponse()])
    assert end.played[1][-1][0] == pytest.approx((90 - 17) / 2, abs=1e-4)


def test_it_punishes_a_habit_in_rock_paper_scissors():
    end = final_state(RockPaperScissors(), [BestResponse(), Always("S")])
    assert set(end.played[0][1:]) == {"R"}


@pytest.mark.parametrize("noise", [0, 0.1])
def test_looking_one_round_ahead_it_defects(noise):
    game = Dilemma(noise=noise)
    assert BestResponse().choose(arena.Turn.at(game, game.start())) == "D"


def test_it_objects_to_taking_turns():
    assert "at once" in BestResponse.objection(Pig())
