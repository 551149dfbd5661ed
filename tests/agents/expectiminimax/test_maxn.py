import pytest

import arena
from arena_agents.baselines import Random
from arena_agents.expectiminimax import Expectiminimax, Maxn
from arena_games.pig import Pig
from tests.self_play import payoffs_in_every_seat


class Offer(arena.Game):
    """Seat 0 settles for 3, or lets seat 1 choose between what suits it and what hurts seat 0."""

    players, zero_sum, payoff_range = 3, False, (0, 10)
    ENDINGS = (("settle", (3, 3, 3)), ("trust,share", (6, 6, 0)), ("trust,spite", (1, 2, 9)))

    def start(self):
        return ""

    def to_move(self, state):
        return 1 if state else 0

    def moves(self, state):
        return [",share", ",spite"] if state else ["settle", "trust"]

    def play(self, state, move):
        return state + move

    def is_over(self, state):
        return state in dict(self.ENDINGS)

    def payoffs(self, state):
        return dict(self.ENDINGS)[state]


@pytest.mark.parametrize(
    ("paranoid", "path", "value"), [(False, ["trust", ",share"], 6), (True, ["settle"], 3)]
)
def test_maxn_expects_self_interest_and_paranoid_the_worst(paranoid, path, value):
    turn = arena.Turn.at(Offer(), "")
    assert Maxn(paranoid=paranoid).choose(turn) == path[0]
    assert (turn.stats.pv, turn.stats.value, turn.stats.depth) == (path, value, 2)


def test_between_two_it_agrees_with_expectiminimax():
    game = Pig(goal=30)
    turns = [arena.Turn.at(game, game.read_position("12,20 1 6")) for _ in range(2)]
    assert Maxn(depth=4).choose(turns[0]) == Expectiminimax(depth=4).choose(turns[1])
    assert turns[0].stats.value == pytest.approx(turns[1].stats.value)


@pytest.mark.parametrize("paranoid", [False, True])
def test_it_beats_two_random_players_at_pig(paranoid):
    means = payoffs_in_every_seat(Pig(players=3), Maxn(2, paranoid), Random(), range(8))
    assert sum(means) / len(means) > 0.6
