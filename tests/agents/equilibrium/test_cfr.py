import pytest

import arena
from arena_agents.equilibrium.cfr import agent as cfr
from arena_agents.equilibrium.cfr.agent import CFR
from arena_agents.equilibrium.cfr.sequences import set_name
from arena_games.battleship.game import Battleship
from arena_games.pig import Pig
from arena_games.poker.holdem import Holdem
from arena_games.poker.kuhn import Kuhn
from arena_games.poker.leduc import Leduc
from arena_games.repeated.dilemma import Dilemma
from arena_games.repeated.rps import RockPaperScissors
from tests.self_play import after


@pytest.fixture(autouse=True)
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("ARENA_CACHE", str(tmp_path / "cache"))


def trained(game, **options):
    agent = CFR(**options)
    agent.prepare(game)
    return agent


def judged_by_openspiel(game, name):
    """The first seat's payoff in self-play, and what best responses would gain in all."""
    pyspiel = pytest.importorskip("pyspiel")
    peer_game, strategy, table = pyspiel.load_game(name), trained(game).strategy, {}

    def walk(state, peer):
        if peer.is_terminal():
            return
        actions = peer.legal_actions()
        if (seat := game.to_move(state)) != arena.CHANCE:
            probabilities, _ = strategy[set_name(seat, game.view(state, seat))]
            table[peer.information_state_string()] = list(zip(actions, probabilities, strict=True))
        for move, action in zip(game.moves(state), actions, strict=True):
            walk(game.play(state, move), peer.child(action))

    walk(game.start(), peer_game.new_initial_state())
    policy = pyspiel.TabularPolicy(table)
    value = pyspiel.expected_returns(peer_game.new_initial_state(), policy, -1, True)[0]
    return value, pyspiel.nash_conv(peer_game, table)


def test_kuhn_is_worth_minus_one_eighteenth():
    value, gain = judged_by_openspiel(Kuhn(), "kuhn_poker")
    assert value == pytest.approx(-1 / 18, abs=0.001)
    assert gain < 0.001


def test_leduc_is_all_but_unexploitable():
    value, gain = judged_by_openspiel(Leduc(), "leduc_poker")
    assert gain / 2 < 0.01
    assert value == pytest.approx(-0.085606, abs=0.001)  # From the sequence-form linear program.


def test_kuhn_for_three_comes_near_an_equilibrium():
    assert judged_by_openspiel(Kuhn(players=3), "kuhn_poker(players=3)")[1] < 0.01


def test_it_calls_with_the_queen_one_time_in_three_and_reports_the_value():
    game = Kuhn()
    agent, state = trained(game), after(game, "K", "Q", "bet")
    turns = [arena.Turn.at(game, state, seed=seed) for seed in range(1_000)]
    calls = sum(agent.choose(turn) == "call" for turn in turns)
    assert calls / len(turns) == pytest.approx(1 / 3, abs=0.05)
    assert turns[0].stats.value == pytest.approx(-1, abs=0.01)


def test_it_defects_throughout_a_short_dilemma():
    assert all(defect > 0.99 for (_, defect), _ in trained(Dilemma(1)).strategy.values())


@pytest.mark.parametrize(
    ("game", "reason"),
    [
        *((Holdem(), "too large"), (Battleship(), "too large"), (RockPaperScissors(), "too large")),
        *((Pig(), "nothing in it is hidden"), (Dilemma(2, noise=0.1), "forgets")),
    ],
)
def test_it_objects_to_what_it_cannot_train_on(game, reason):
    assert reason in CFR.objection(game)


def test_a_strategy_is_read_back_unless_the_file_is_damaged(monkeypatch):
    first, path = trained(Kuhn(), iterations=5).strategy, cfr.cache_file(Kuhn(), 5)
    monkeypatch.setattr(cfr, "_loaded", {})
    path.write_text('{"from": "the cache"}')
    assert trained(Kuhn(), iterations=5).strategy == {"from": "the cache"}
    monkeypatch.setattr(cfr, "_loaded", {})
    path.write_text('{"cut sh')
    assert trained(Kuhn(), iterations=5).strategy == first


def test_other_options_or_rules_get_another_file():
    revised = Kuhn()
    revised.rules_version = 2
    games = [(Kuhn(), 5), (Kuhn(), 6), (Kuhn(3), 5), (revised, 5), (Leduc(), 5)]
    assert len({cfr.cache_file(*each) for each in games}) == len(games)


def test_it_trains_where_the_cache_cannot_be_written(tmp_path):
    (tmp_path / "cache").write_text("a file where the folder should be")
    assert len(trained(Kuhn(), iterations=5).strategy) == 12
