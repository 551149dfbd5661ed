import numpy as np
import pytest

import arena
from tests.ratings.simulation import duels, results_of, schedule
from tests.ratings.stored import store
from tests.submissions import hand_in

QUICK = ["--isolation", "none", "--jobs", "1", "--seed", "1"]


@pytest.fixture
def db(terminal):
    return terminal.folder / "arena.db"


def made_up(elos, rounds=20):
    return duels(np.random.default_rng(1), elos, rounds, draws=0.3)


def by_agent(rows):
    return {row["agent"]: row for row in rows}


def width(row):
    return row["elo_high"] - row["elo_low"]


def test_the_table_ranks_by_elo_and_fits_80_columns(terminal, db):
    store(db, made_up([0, 1500, 300], 600), ["random", "alphabeta:depth=4,table=no", "greedy"])
    lines = terminal("standings").stdout.splitlines()
    assert [line.split()[1][:6] for line in lines[2:5]] == ["alphab", "greedy", "random"]
    assert max(map(len, lines)) <= 80
    assert lines[-1].startswith("Moving first is worth")


def test_an_anchor_is_the_zero_and_keeps_the_gaps(terminal, db):
    store(db, made_up([0, 100, 300]), "abc")
    free, held = (by_agent(terminal.rows("standings", *more)) for more in ([], ["--anchor", "A"]))
    assert sum(row["elo"] for row in free.values()) == pytest.approx(0, abs=1e-6)
    assert held["a"]["elo"] == width(held["a"]) == 0
    assert held["c"]["elo"] == pytest.approx(free["c"]["elo"] - free["a"]["elo"])
    assert "choose from a, b, c" in terminal.error("standings", "--anchor", "z")


def test_playing_the_same_matches_again_adds_no_certainty(terminal):
    words = ["run", "tictactoe", "alphabeta:depth=1", "alphabeta:depth=4", *QUICK]
    once, often = (terminal.rows(*words, "--rounds", rounds)[0] for rounds in (1, 20))
    assert (often["matches"], often["repeats"]) == (40, 38)
    assert (often["elo"], width(often)) == pytest.approx((once["elo"], width(once)))


def test_once_the_openings_run_out_more_rounds_add_no_certainty(terminal):
    words = ["run", "tictactoe", "alphabeta:depth=1", "alphabeta:depth=2", "--opening-plies", 1]
    once, twice = (terminal.rows(*words, *QUICK, "--rounds", rounds)[0] for rounds in (9, 18))
    assert (once["repeats"], twice["repeats"]) == (0, 18)
    assert width(twice) == pytest.approx(width(once))


def test_repeats_do_not_narrow_a_mean_payoff(terminal):
    words = ["run", "dilemma:rounds=5", "tit_for_tat", "always_defect", "always_cooperate", *QUICK]
    once, often = (terminal.rows(*words, "--rounds", rounds)[0] for rounds in (1, 10))
    assert often["mean_payoff"] == once["mean_payoff"] == (9 + 25) / 2
    assert often["payoff_low"] == pytest.approx(once["payoff_low"])


def test_a_repeat_by_coincidence_is_evidence(terminal):
    rows = terminal.rows("run", "kuhn", "random", "random", *QUICK, "--rounds", 200)
    [(distinct,)] = terminal.sql("SELECT count(DISTINCT digest) FROM matches")
    means = dict(terminal.sql("SELECT agent, avg(payoff) FROM results GROUP BY 1"))
    assert distinct <= 60
    assert {row["agent"]: row["mean_payoff"] for row in rows} == pytest.approx(means)
    assert rows[0]["repeats"] == 0
    assert rows[0]["payoff_high"] - rows[0]["payoff_low"] < 0.3


def test_a_tournament_played_again_with_its_seed_adds_no_certainty(terminal):
    for _ in range(2):
        once = terminal.rows("run", "tictactoe", "random", "greedy", *QUICK, "--rounds", 5)[0]
    both = terminal.rows("standings", "--game", "TicTacToe")[0]
    assert (both["matches"], both["repeats"]) == (20, 10)
    assert width(both) == pytest.approx(width(once))


def test_a_games_history_joins_tournaments_through_the_agents_in_common(terminal, db):
    store(db, made_up([0, 200], 300), "ab")
    store(db, made_up([200, 400], 300), "bc", seed="2")
    store(db, made_up([0, 0]), "xy", seed="3")
    rows = by_agent(terminal.rows("standings", "--game", "g", "--anchor", "a"))
    assert rows["c"]["elo_low"] < 400 < rows["c"]["elo_high"]
    assert rows["a"]["group"] == rows["c"]["group"] != rows["x"]["group"] == rows["y"]["group"]
    assert "never met" in terminal("standings", "--game", "g").stdout
    assert "did you mean 'g'" in terminal.error("standings", "--game", "gg")
    assert "drop it" in terminal.error("standings", "1", "--game", "g")


@pytest.mark.parametrize("other", [{"nodes": 5}, {"rules_version": 2}, {"game_options": {"n": 1}}])
def test_a_games_history_keeps_apart_what_is_not_comparable(db, other):
    store(db, made_up([0, 200]), "ab")
    store(db, made_up([200, 0]), "ab", **other)
    rows = arena.Database(db).standings(game="g")
    expected = [(1, "a"), (1, "b"), (2, "b"), (2, "a")]
    assert [(row["group"], row["agent"]) for row in rows] == expected


def test_an_edit_to_a_helper_module_makes_a_new_version(terminal):
    agent = """
        import arena, helper
        class Mine(arena.Agent):
            def choose(self, turn): return turn.moves[helper.PICK]
    """
    terminal.write("mine/agent.py", agent)
    for pick in (0, 0, -1):
        terminal.write("mine/helper.py", f"PICK = {pick}")
        terminal("run", "tictactoe", "mine", "random", "--plugins", "mine/agent.py", "--jobs", 1)
    rows = terminal.rows("standings", "--game", "tictactoe")
    versions = {row["matches"]: row["version"] for row in rows if row["agent"] == "mine"}
    assert sorted(versions) == [2, 4]
    assert len(terminal.rows("history", "--agent", "mine", "--version", versions[4])) == 4
    old = f"mine@{versions[4][:7]}"
    table = terminal("standings", "--game", "tictactoe", "--anchor", old).stdout
    assert [line.split()[2:4] for line in table.splitlines() if old in line] == [["0", "-"]]


@pytest.mark.workers
def test_a_resume_with_changed_code_rates_both_versions(terminal):
    hand_in(terminal, "mine", "return turn.moves[0]")
    terminal("run", "tictactoe", "mine", "random", "--plugins", "class", "--rounds", 3, *QUICK)
    for table in ("moves", "results"):
        terminal.sql(f"DELETE FROM {table} WHERE match_id > 2")
    terminal.sql("DELETE FROM matches WHERE id > 2")
    terminal.sql("UPDATE tournaments SET status = 'unfinished'")
    hand_in(terminal, "mine", "return turn.moves[-1]")
    assert terminal("resume", "--allow-changes").stdout.count("mine@") == 2
    assert sorted(row["matches"] for row in terminal.rows("standings")) == [2, 4, 6]


def test_a_gauntlet_ranks_a_forfeiter_last(terminal):
    hand_in(terminal, "broken", "raise ValueError")
    words = ["random", "broken", "greedy", "--gauntlet", "greedy", "--plugins", "class"]
    rows = terminal.rows("run", "tictactoe", *words, "--rounds", 4, "--opening-plies", 2, *QUICK)
    assert by_agent(rows)["greedy"]["matches"] == 16
    assert [rows[-1][key] for key in ("agent", "matches", "forfeits")] == ["broken", 8, 8]


def test_a_cycle_is_pointed_out_in_its_order(terminal, db):
    agents, rounds = schedule(3, 1)
    beats = (agents[:, 0] - agents[:, 1]) % 3 == 1
    places = np.column_stack([2 - beats, 1 + beats])
    store(db, results_of(agents, places, rounds), ["rock", "paper", "scissors"])
    assert by_agent(terminal.rows("standings"))["rock"]["cycle"] == ["rock", "scissors", "paper"]
    said = " ".join(terminal("standings").stdout.split())
    assert "rock beats scissors, which beats paper, which beats rock" in said


@pytest.mark.parametrize(("entrants", "rounds"), [(6, 30), (40, 1)])
def test_luck_among_equals_makes_no_cycle(db, entrants, rounds):
    store(db, made_up([0] * entrants, rounds), [f"a{n}" for n in range(entrants)])
    assert not any(row["cycle"] for row in arena.Database(db).standings())


def test_a_game_for_one_has_payoffs_and_no_elo(terminal, db):
    agents, rounds = schedule(2, 6, seats=1)
    scores = 20_000 * agents + 100 * rounds[:, None]
    store(
        db, results_of(agents, np.ones_like(agents), rounds, scores), "abc", ranked_by_payoff=True
    )
    best, worst, idle = terminal.rows("standings")
    assert (best["agent"], best["elo"], best["group"]) == ("b", None, worst["group"])
    assert best["payoff_low"] < best["mean_payoff"] == 20_250 < best["payoff_high"]
    assert (idle["agent"], idle["matches"], idle["rank"]) == ("c", 0, None)
    table = terminal("standings").stdout
    assert "20250" in table and "won" not in table and "No match counts yet for c." in table
