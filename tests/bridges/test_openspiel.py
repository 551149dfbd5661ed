"""A sample of OpenSpiel's games. tests/benchmarks/openspiel_games.py checks them all."""

import pickle
import subprocess
import sys
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import arena
from arena import Trait
from arena.match.steps import Opening, random_step, reach, seen_by
from arena_bridges.openspiel.game import OpenSpiel

pyspiel = pytest.importorskip("pyspiel")

TRAITS = {
    "breakthrough": Trait.NONE,
    "pig": Trait.CHANCE,
    "catch": Trait.CHANCE | Trait.SOLO,
    "goofspiel": Trait.CHANCE | Trait.SIMULTANEOUS,
    "matching_pennies_3p": Trait.SIMULTANEOUS | Trait.GENERAL_SUM | Trait.MULTIPLAYER,
    "leduc_poker": Trait.CHANCE | Trait.HIDDEN,
    "phantom_ttt": Trait.HIDDEN,
    "hanabi": Trait.CHANCE | Trait.HIDDEN | Trait.GENERAL_SUM,
}


@pytest.mark.parametrize("name", TRAITS)
def test_a_game_of_each_class_has_its_traits_and_passes_the_checks(name):
    assert OpenSpiel(name).traits == TRAITS[name]
    assert not [each for each in arena.check(f"openspiel:game={name}", matches=2) if each.problem]


def test_tic_tac_toe_has_its_known_count_of_lines():
    # 9 * 8 * 7 * 6 * 5 lines of five plies, less the 1,440 that end there, times four.
    assert arena.perft("openspiel:game=tic_tac_toe", 6)["nodes"] == (15_120 - 1_440) * 4


def test_a_tournament_stores_what_openspiel_itself_replays(terminal):
    game = "openspiel:game=breakthrough,rows=5,columns=4"
    terminal("run", game, "random", "mcts", "openspiel_mcts", "--nodes", 20, "--jobs", 1)
    rules = pyspiel.load_game("breakthrough(rows=5,columns=4)")
    for match in range(1, 7):
        state = rules.new_initial_state()
        for (text,) in terminal.sql(f"SELECT move FROM moves WHERE match_id = {match}"):
            state.apply_action(state.string_to_action(text))
        payoffs = terminal.sql(f"SELECT payoff FROM results WHERE match_id = {match}")
        assert state.is_terminal() and [payoff for (payoff,) in payoffs] == state.returns()


def test_a_seat_is_sent_its_information_state_and_nothing_of_the_others_card():
    game = OpenSpiel("kuhn_poker")

    def sent(*moves):
        state, steps = reach(game, Opening(None, moves))
        news = [seen_by(game, taken, 0) for taken in steps]
        return game.view(state, 0), pickle.dumps(game.moves(state)), news

    assert sent("Deal:1", "Deal:0", "Pass", "Bet") == sent("Deal:1", "Deal:2", "Pass", "Bet")
    assert sent("Deal:1", "Deal:0", "Pass", "Bet")[0] == "1pb"


def test_a_seat_does_not_learn_how_many_tries_the_other_needed():
    game = OpenSpiel("phantom_ttt")

    def news(*moves):
        return [
            s for taken in reach(game, Opening(None, moves))[1] for s in seen_by(game, taken, 0)
        ]

    assert news("x(0,0)", "o(1,1)") == news("x(0,0)", "o(0,0)", "o(1,1)")


def test_a_pickled_state_remembers_the_same_observations():
    game, rng = OpenSpiel("hanabi"), Random(0)
    state = game.start()
    for _ in range(12):
        state = random_step(game, state, rng).after
    copy = pickle.loads(pickle.dumps(state))
    assert game.view(copy, 1) == game.view(state, 1) and hash(copy) == hash(state)


def test_parameters_may_be_written_as_openspiel_writes_them():
    moves = arena.perft("openspiel:game=misere(game=go(board_size=3,komi=1.5))", 1)["nodes"]
    assert moves == arena.perft("openspiel:game=go,board_size=3,komi=1", 1)["nodes"] == 3 * 3 + 1


@pytest.mark.parametrize(
    ("game", "message"),
    [
        ("brakethrough", "did you mean 'breakthrough'?"),
        ("go,size=9", "has no parameter 'size'; it has board_size"),
        ("go,board_size=big", "OpenSpiel fails on it"),
        ("go(board_size=9", "its brackets don't match"),
        ("hex,board_size=0", "OpenSpiel"),
        ("connect_four,rows=0", "OpenSpiel"),
        ("tarok", "its chance is drawn inside OpenSpiel"),
        ("mfg_garnet", "mean-field"),
    ],
)
def test_a_game_that_cant_be_played_is_refused_in_one_line(terminal, capfd, game, message):
    assert message in terminal.error("run", f"openspiel:game={game}", "random", "random")
    assert capfd.readouterr().err == ""


@given(st.text(st.characters(exclude_characters="(")))
def test_any_other_name_is_a_clear_error(name):
    with pytest.raises(ValueError):
        OpenSpiel(f"no_{name}")


@pytest.mark.parametrize("game", ["connect4:rows=4,columns=11", "othello"])
def test_the_bot_plays_our_games_to_the_end(terminal, game):
    terms = ["--nodes", 4, "--isolation", "none", "--jobs", 1, "--seed", 1]
    terminal("run", game, "openspiel_mcts", "random", "--rounds", 3, *terms)
    assert terminal.sql("SELECT DISTINCT ending FROM matches") == [("played",)]


def test_the_bot_takes_a_win_in_a_set_position_and_reports_its_search():
    row = arena.analyse("connect4", "openspiel_mcts", position="445566")
    assert row["move"] in ("3", "7") and row["value"] == 1 and row["pv"] == [row["move"]]


@pytest.mark.parametrize("move_time", [None, 0.5])
def test_the_bot_keeps_to_a_count_of_simulations(move_time):
    limits = arena.Limits(nodes=10, move_time=move_time)
    assert arena.analyse("connect4", "openspiel_mcts", limits=limits)["nodes"] == 10


@pytest.mark.parametrize("game", ["tictactoe", "othello:scoring=discs", "openspiel:game=2048"])
def test_the_bot_refuses_what_it_cant_play(terminal, game):
    assert "openspiel_mcts can't play" in terminal.error("analyse", game, "openspiel_mcts")


@pytest.mark.parametrize(
    ("module", "words", "extra"),
    [
        ("pyspiel", ["openspiel:game=go", "random", "random"], "openspiel"),
        ("pyspiel", ["connect4", "random", "openspiel_mcts"], "openspiel"),
        ("chess", ["chess", "random", "uci"], "chess"),
    ],
)
def test_without_its_extra_a_name_gives_the_install_command(
    terminal, monkeypatch, module, words, extra
):
    monkeypatch.setitem(sys.modules, module, None)
    assert f'pip install -e ".[{extra}]"' in terminal.error("run", *words)


def test_listing_the_plugins_loads_no_extra():
    code = "import sys, arena.tournament.runner, arena.discovery.catalog as c; c.Catalog()"
    done = subprocess.run(
        [sys.executable, "-c", f"{code}; print(*sys.modules)"], capture_output=True, text=True
    )
    loaded = set(done.stdout.split())
    assert "arena_bridges" in loaded and not loaded & {"pyspiel", "chess", "distributed", "dask"}
