import time
from functools import cache

import psutil
import pytest

import arena
from arena.discovery.catalog import Catalog
from arena.study.review.horizon import collapses
from arena.study.review.judge import ReviewSettings, judge
from arena_db.records import MatchRecord, MoveRecord
from arena_games.pig import Pig
from arena_games.tictactoe import TicTacToe
from tests.terminal import OWN_TERMINAL, Terminal, press_ctrl_c

GAME = TicTacToe()


@cache
def true_value(state):
    """For x, by brute force."""
    if GAME.is_over(state):
        return GAME.payoffs(state)[0]
    values = [true_value(GAME.play(state, move)) for move in GAME.moves(state)]
    return min(values) if GAME.to_move(state) else max(values)


def verdict_on(game, moves, budget):
    """On the last of the moves."""
    catalog = Catalog()
    settings = ReviewSettings.for_game(catalog, catalog.spec("game", game), budget)
    rules = settings.game.build()
    state = rules.start()
    for text in moves.split():
        before, move = state, rules.read_move(state, text)
        state = rules.play(state, move)
    return judge(settings, before, move, 1, 1, False)


@pytest.fixture(scope="module")
def reviewed(tmp_path_factory):
    terminal = Terminal(tmp_path_factory.mktemp("reviewed"), has_workers=True)
    agents = "random", "alphabeta:depth=9,ordering=true"
    terms = "--rounds", 5, "--seed", 1, "--isolation", "none", "--jobs", 1, "--db", "arena.db"
    terminal("run", "tictactoe", *agents, *terms)
    terminal.agents = terminal.rows("review", "--jobs", 2, "--db", "arena.db")
    return terminal


def test_every_verdict_agrees_with_brute_force(reviewed):
    for match in range(1, 11):
        state = GAME.start()
        for row in reviewed.rows("review", match, "--db", "arena.db"):
            sign, after = 1 - 2 * row["seat"], GAME.play(state, int(row["move"]))
            best, own = sign * true_value(state), sign * true_value(after)
            assert (row["method"], row["best_value"], row["value"]) == ("exact", best, own)
            assert row["threw"] == (None if own == best else {1: "win", 0: "draw"}[best])
            assert row["blunder"] == (own < best)
            assert sign * true_value(GAME.play(state, int(row["best"]))) == best
            state = after
        assert GAME.is_over(state)


def test_perfect_play_has_no_blunder_and_stats_shows_the_rates(reviewed):
    perfect, random = reviewed.agents
    assert (perfect["blunders"], perfect["worst_match"]) == (0, None)
    assert [(random["blunders"],)] == reviewed.sql("SELECT sum(blunder) FROM verdicts") != [(0,)]
    rates = [row["blunder_rate"] for row in reviewed.rows("stats", "--db", "arena.db")]
    assert rates == [0, pytest.approx(random["blunders"] / random["moves"])]
    assert "blunders" in reviewed("stats", "--db", "arena.db").stdout


def test_the_loser_is_told_where_and_what_was_better(reviewed):
    shown = reviewed("review", reviewed.agents[1]["worst_match"], "--db", "arena.db").stdout
    assert "threw away a draw" in shown and "Better: " in shown and "--moves" in shown
    assert max(map(len, shown.splitlines())) <= 80


def test_one_worker_gives_the_verdicts_of_two(reviewed):
    before = reviewed.sql("SELECT * FROM verdicts")
    reviewed.sql("DELETE FROM verdicts WHERE ply % 2")
    reviewed("review", "--jobs", 1, "--db", "arena.db")
    assert reviewed.sql("SELECT * FROM verdicts") == before


def test_a_planted_blunder_is_proven_with_the_better_line():
    verdict = verdict_on("tictactoe", "1 4 2 5 9", 10_000)
    assert (verdict.method, verdict.threw, verdict.line) == ("exact", "win", "3")


def test_where_the_solver_cant_finish_a_search_finds_the_blunder_and_says_so():
    verdict = verdict_on("connect4", "4 1 4 1 4 7", 5_000)
    assert (verdict.method, verdict.blunder, verdict.best) == ("search", True, "4")
    assert verdict.threw is None
    assert not verdict_on("connect4", "4 1 4 1 4 4", 5_000).blunder


def test_a_move_before_a_roll_is_worth_the_mean_over_the_dice():
    """One point short of the goal, five rolls in six win; holding hands that chance over."""
    verdict = verdict_on("pig:goal=10", "roll 6 hold roll 6 hold roll 3 hold", 2_000)
    assert verdict.best == "roll"
    assert -1 < verdict.value < verdict.best_value < 1


def own_values(*figures):
    moves = [
        MoveRecord(2 * index + 1, 0, "1", 0.1, depth=4, value=value, ends_in=ends_in)
        for index, (value, ends_in) in enumerate(figures)
    ]
    return MatchRecord(1, 1, "played", None, 0, 0, "", (), tuple(moves), ())


def test_a_collapse_is_flagged_at_the_move_before_it_on_any_scale():
    assert collapses(GAME, own_values((0.1, None), (0.2, None), (-1, 4), (-1, 2))) == {3}
    assert collapses(GAME, own_values((30, None), (-40, None), (-45, None), (-1, 2))) == {1}
    assert collapses(GAME, own_values((90, None), (1, 3), (1, 1))) == set()
    assert collapses(Pig(), own_values((0.5, None), (-0.5, None))) == set()


def test_a_game_that_cant_be_judged_is_refused(terminal):
    terminal("run", "kuhn", "random", "random", "--isolation", "none", "--jobs", 1)
    assert "can't judge the moves of kuhn, a hidden game" in terminal.error("review", 1)
    assert "there is no match 9" in terminal.error("review", 9)
    assert "drop one" in terminal.error("review", 1, "--tournament", 1)


@pytest.mark.slow
def test_ctrl_c_keeps_what_is_done_and_leaves_no_process(terminal):
    plan = arena.Plan("connect4", ["random", "random"], rounds=200, seed=1, isolation="none")
    arena.run(plan, db=terminal.folder / "arena.db", jobs=1)
    host = terminal.start("review", "--jobs", 1, **OWN_TERMINAL)
    while host.poll() is None and terminal.sql("SELECT count(*) FROM verdicts") == [(0,)]:
        time.sleep(0.05)
    family = psutil.Process(host.pid).children(recursive=True)
    press_ctrl_c(host)
    complaint = host.communicate()[1]
    assert host.returncode == 130
    assert "verdicts are stored; the same command goes on" in complaint
    assert terminal.sql("SELECT count(*) FROM verdicts") > [(0,)]
    assert family and not psutil.wait_procs(family, timeout=10)[1]
