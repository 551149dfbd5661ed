"""Axelrod's strategies, against that library's own matches.

They come from a second bare copy of it. With `WHOLE_AXELROD=1` they come from `import axelrod`,
which takes half a minute, and the slow strategies are compared too.
"""

import os
from importlib import import_module
from importlib.util import find_spec
from types import SimpleNamespace

import pytest

import arena
from arena_bridges.axelrod.agent import Axelrod

IS_WHOLE = bool(os.environ.get("WHOLE_AXELROD"))
pytestmark = pytest.mark.skipif(not find_spec("axelrod"), reason="axelrod is absent")


@pytest.fixture(scope="module")
def axl():
    if IS_WHOLE:
        return import_module("axelrod")
    with import_module("arena_bridges.axelrod.library").bare_package() as package:
        package.DEFAULT_TURNS = 200
        match = import_module("axelrod.match").Match
    return SimpleNamespace(**vars(package.strategies), Match=match)


@pytest.mark.parametrize(
    ("names", "classes"),
    [
        (["Tit For Tat", "alternator"], ["TitForTat", "Alternator"]),
        (["BackStabber", "Grudger"], ["BackStabber", "Grudger"]),  # It knows the match's length.
        (["evolved_ann", "Meta Hunter"], ["EvolvedANN", "MetaHunter"]),
    ],
)
def test_the_moves_and_the_scores_are_axelrods(axl, names, classes):
    match = arena.play_match("dilemma:rounds=30", [f"axelrod:strategy={each}" for each in names])
    theirs = axl.Match([getattr(axl, each)() for each in classes], turns=30)
    assert match.moves == [str(action) for pair in theirs.play() for action in pair]
    assert match.payoffs == list(theirs.final_score())


def test_every_strategy_plays_as_it_does_there_given_its_seed(axl):
    game, pattern = arena.load_game("dilemma:rounds=8"), "CDDCCDCD"
    quick = [each for each in axl.all_strategies if not each.classifier.get("long_run_time")]
    assert len(quick) > 200
    for cls in axl.all_strategies if IS_WHOLE else quick:
        agent, state = Axelrod(cls.__name__), game.start()
        agent.start(game, 0)
        for move in pattern:
            state = game.play(state, (agent.choose(arena.Turn.at(game, state, seat=0)), move))
        player, opponent = cls(), axl.Cycler(pattern)
        theirs = axl.Match([player, opponent], turns=8)
        player.set_seed(arena.Turn.at(game, state).rng.getrandbits(32))
        expected = [str(theirs.simultaneous_play(player, opponent)[0]) for _ in pattern]
        assert list(state.played[0]) == expected, cls


def test_under_noise_it_answers_the_moves_that_came_out():
    agents = ["axelrod:strategy=TitForTat", "axelrod:strategy=Random,p=0.3"]
    match = arena.play_match("dilemma:rounds=40,noise=0.2", agents, seed=1)
    assert match.moves[3::3] == list(match.state.played[1][:-1])


@pytest.mark.parametrize(
    ("text", "complaint"),
    [("TitForTot", "did you mean TitForTat"), ("GTFT,q=1", "it takes p")],
)
def test_a_wrong_name_or_option_is_refused(text, complaint):
    with pytest.raises(arena.UsageError, match=complaint):
        arena.play_match("dilemma", [f"axelrod:strategy={text}", "random"])
