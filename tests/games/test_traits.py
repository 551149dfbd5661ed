"""What the games with chance, hidden information or simultaneous moves all promise."""

import pickle
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from arena_games.backgammon.game import Backgammon
from arena_games.battleship.game import Battleship
from arena_games.pig import Pig
from arena_games.poker.holdem import Holdem
from arena_games.poker.kuhn import Kuhn
from arena_games.poker.leduc import Leduc
from arena_games.repeated.cournot import Cournot
from arena_games.repeated.dilemma import Dilemma
from arena_games.repeated.rps import RockPaperScissors
from arena_games.twenty48 import Twenty48
from tests.self_play import random_states

OPEN = [
    *(Backgammon(), Pig(), Pig(6, goal=3), Twenty48()),
    *(RockPaperScissors(20), Dilemma(40), Cournot(4, 10)),
]
HIDDEN = [Kuhn(), Kuhn(3), Leduc(), Holdem(), Holdem(6), Battleship(), Dilemma(9, noise=0.2)]


def each_of(games):
    return pytest.mark.parametrize("game", games, ids=lambda game: f"{game.name}-{game.players}")


@each_of(OPEN + HIDDEN)
def test_payoffs_and_evaluations_keep_to_the_declared_range(game):
    low, high = game.payoff_range
    for seed in range(3):
        *states, end = random_states(game, seed)
        assert all(
            low < game.evaluate(s, seat) < high for s in states for seat in (0, -1 % game.players)
        )
        assert all(low <= payoff <= high for payoff in game.payoffs(end))
        assert not game.zero_sum or sum(game.payoffs(end)) == pytest.approx(0)


@each_of(OPEN + HIDDEN)
def test_drawings_fit_80_columns_and_pictures_their_canvas(game):
    for state in list(random_states(game, 0))[::-9]:
        for drawing in (game.draw(state), game.draw_view(game.view(state, 0))):
            assert max(map(len, drawing.splitlines())) <= 80
        picture = game.picture(state)
        for shape in picture.shapes if picture else ():
            assert 0 <= shape.x <= shape.x + shape.width <= picture.width + 1e-9
            assert 0 <= shape.y <= shape.y + shape.height <= picture.height + 1e-9


@each_of(OPEN)
def test_a_position_reads_back_from_its_text(game):
    for state in random_states(game, 0):
        assert game.read_position(game.position_text(state)) == state


@each_of(OPEN)
@given(data=st.data())
def test_a_garbled_position_is_playable_or_a_clear_error(game, data):
    text = (
        game.position_text(game.play(game.start(), game.moves(game.start())[0]))
        if (not game.simultaneous)
        else game.position_text(list(random_states(game, 0))[2])
    )
    cut = data.draw(st.integers(0, len(text)))
    text = text[:cut] + data.draw(st.text("0129,./:- +xCR٣²", max_size=3)) + text[cut + 1 :]
    try:
        state = game.read_position(text)
    except ValueError as error:
        assert len(str(error).splitlines()) == 1
    else:
        assert game.draw(state)
        assert game.is_over(state) or len(game.moves(state)) > 0


@each_of(HIDDEN)
def test_a_sample_reproduces_its_view_to_the_byte(game):
    rng = Random(0)
    for seed in range(3):
        for state in list(random_states(game, seed))[:-1]:
            for seat in range(game.players):
                sent = pickle.dumps(game.view(state, seat))
                sample = game.sample(pickle.loads(sent), rng)
                assert pickle.dumps(game.view(sample, seat)) == sent
                assert game.to_move(sample) == game.to_move(state)


@pytest.mark.parametrize(
    ("kind", "options"),
    [
        *((Pig, {"players": 1}), (Pig, {"players": 7}), (Pig, {"goal": 0}), (Kuhn, {"players": 4})),
        *((Holdem, {"players": 7}), (RockPaperScissors, {"rounds": 0})),
        *((Dilemma, {"rounds": 10_001}), (Dilemma, {"noise": float("nan")})),
        *((Cournot, {"players": 1}), (Cournot, {"cost": 100}), (Cournot, {"demand": float("inf")})),
    ],
)
def test_an_option_past_its_limit_is_refused_by_name(kind, options):
    with pytest.raises(ValueError, match=next(iter(options))):
        kind(**options)
