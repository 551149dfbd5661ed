from itertools import permutations

import pytest

import arena
from arena.tournament.formats.ladder import Ladder
from arena.tournament.formats.round_robin import RoundRobin
from arena.tournament.lock import locked
from tests.submissions import NIM, hand_in

NAMED = ["--name", "league", "--isolation", "none"]
LADDER = ["ladder", "tictactoe", "--plugins", "class", *NAMED]
SEATINGS = """
    SELECT round, group_concat(agent) FROM matches JOIN results ON match_id = id
    WHERE tournament_id = {} GROUP BY id
"""
OPENINGS = """
    SELECT round, count(DISTINCT ply || move) FROM matches JOIN moves ON match_id = id
    WHERE ply <= opening_plies GROUP BY round
"""
PERFECT = "return __import__('arena_agents').AlphaBeta(depth=4).choose(turn)"


def size(terminal):
    return terminal.sql("SELECT count(*) FROM matches")[0][0]


def by_agent(rows, key):
    return {row["agent"]: row[key] for row in rows}


@pytest.fixture
def league(terminal):
    """Two rounds among three submissions, of which `cat` forfeits, and `greedy`."""
    hand_in(terminal, "ann", "return turn.rng.choice(turn.moves)")
    hand_in(terminal, "bob", "return turn.moves[-1]")
    hand_in(terminal, "cat", "return 1 / 0")
    rows = terminal.rows(*LADDER, "greedy", "--rounds", 2, "--opening-plies", 2, "--seed", 1)
    assert size(terminal) == 24
    return rows


def test_five_changes_among_two_hundred_make_1970_matches_a_round():
    carried = {(n, pair) for n in (1, 2) for pair in permutations(range(5, 200), 2)}
    assert Ladder(RoundRobin(200, 2, rounds=2), carried).size == 2 * 1_970


def test_a_change_plays_only_its_own_pairings_and_the_old_version_stays_stored(terminal, league):
    again = terminal(*LADDER)
    assert "Nothing has changed" in again.stderr and size(terminal) == 24
    assert len(terminal.rows("tournaments")) == 1

    hand_in(terminal, "cat", PERFECT)
    assert terminal.rows(*LADDER, "--dry-run")[0]["matches"] == 12
    rows = terminal.rows(*LADDER)
    assert sorted(terminal.sql(SEATINGS.format(2))) == sorted(
        (round_, ",".join(pair))
        for round_ in (1, 2)
        for pair in permutations(["ann", "bob", "cat", "greedy"], 2)
        if "cat" in pair
    )
    assert terminal.sql(OPENINGS) == [(1, 2), (2, 2)]
    assert set(by_agent(rows, "matches").values()) == {12}
    assert not any(row["forfeits"] for row in rows)
    then, now = by_agent(league, "rank"), by_agent(rows, "rank")
    assert by_agent(rows, "movement") == {agent: then[agent] - now[agent] for agent in now}
    assert by_agent(rows, "change") == {"ann": None, "bob": None, "greedy": None, "cat": "changed"}
    shown = terminal(*LADDER).stdout
    assert "24 matches, 12 of them new" in shown
    assert f"*+{then['cat'] - now['cat']}  cat" in shown and "Forfeits" not in shown

    database = arena.Database(terminal.folder / "arena.db")
    assert [row["matches"] for row in database.crosstable("league")] == [4] * 12
    assert {row["agent"] for row in database.stats("league")} == set(now)
    assert database.standings(1) == league
    history = database.history(agent="cat", tournament="league", limit=None)
    assert len(history) == 24 and len({row["version"] for row in history}) == 2
    assert len(list(database.export("matches", "league"))) == 36
    assert "12 again: all agree" in terminal("verify").stdout

    hand_in(terminal, "cat", "return 1 / 0")  # The old version's matches count again.
    assert by_agent(terminal.rows(*LADDER), "elo") == pytest.approx(by_agent(league, "elo"))
    assert size(terminal) == 36


def test_entrants_come_and_go_and_rounds_are_added(terminal, league):
    (terminal.folder / "class/bob.py").unlink()
    hand_in(terminal, "dan")
    done = terminal("ladder", "tictactoe", *NAMED, "--withdraw", "greedy", "--rounds", 3)
    assert "bob leaves the ladder: the plugin bob is gone" in done.stderr
    rows = terminal.rows("standings", "league")
    assert by_agent(rows, "matches") == {"ann": 12, "cat": 12, "dan": 12}
    assert by_agent(rows, "change")["dan"] == "new"
    assert size(terminal) == 24 + 18 - 4
    for rounds in (1, 2):
        assert "keeps its 3 rounds" in terminal(*LADDER, "--rounds", rounds).stderr
    assert "keeps its" not in terminal(*LADDER).stderr
    assert "did you mean 'ann'" in terminal.error(*LADDER, "--withdraw", "anne")


def test_an_entrant_keeps_its_label_and_options_in_later_calls(terminal):
    hand_in(terminal, "ann", extra="def __init__(self, mood: int = 0): pass")
    terminal(*LADDER, "ann:mood=1", "random", "random")
    assert "Nothing has changed" in terminal(*LADDER).stderr
    terminal.write("class/twin.py", (terminal.folder / "class/ann.py").read_text())
    agents = by_agent(terminal.rows(*LADDER, "random", "random"), "change")
    assert agents == {"ann:mood=1": None, "random": None, "random#2": None, "twin/ann": "new"}


def test_a_call_on_other_terms_is_refused_and_says_which(terminal, league):
    terminal.write("book.txt", "b2")
    for words, complaint in [
        ("--nodes 5", "--nodes 10000, not 5"),
        ("--move-time 1 --memory 64", "no --move-time; --memory 1024, not 64"),
        ("--opening-plies 0", "--opening-plies 2, not 0"),
        ("--openings book.txt", "no --openings"),
        ("--seed 2", "another --seed"),
        ("--adjudicate-win 0.5", "no --adjudicate-win"),
    ]:
        assert complaint in terminal.error(*LADDER, *words.split())
    assert "the game tictactoe, not pig" in terminal.error("ladder", "pig", *NAMED)
    assert "with --name" in terminal.error("ladder", "pig", "random", "random")
    taken = terminal.error("run", "pig", "random", "random", *NAMED)
    assert "already named" in taken and "resume" not in taken
    terminal("run", "tictactoe", "random", "random", "--name", "cup", "--isolation", "none")
    assert "is no ladder" in terminal.error("ladder", "tictactoe", "--name", "cup")
    with locked(terminal.folder / "arena.db", 1):
        assert "another process" in terminal.error(*LADDER, "random", status=1)
    terminal(*LADDER, "--nodes", 10_000, "--seed", 1)
    assert size(terminal) == 24 + 2
    terminal.sql("UPDATE tournaments SET plan = json_set(plan, '$.isolation', 'sandbox')")
    assert "add --isolation sandbox" in terminal.error(*LADDER)


def test_an_edited_game_is_another_game(terminal):
    words = "ladder", "nim", "random", "greedy", "--plugins", "nim.py", *NAMED
    terminal.write("nim.py", NIM)
    terminal(*words)
    terminal.write("nim.py", NIM.replace("7, 0", "9, 0"))
    assert "an earlier version of the game nim" in terminal.error(*words)


def test_a_book_may_grow_but_not_change(terminal):
    words = "ladder", "connect4", "random", "greedy", *NAMED, "--openings", "book.txt"
    terminal.write("book.txt", "1\n2\n3")
    terminal(*words, "--rounds", 2)
    terminal(*words, "--rounds", 3)
    assert terminal.sql("SELECT move FROM moves WHERE ply = 1") == [(n,) for n in "112233"]
    terminal.write("book.txt", "1\n3\n2")
    assert "other openings" in terminal.error(*words)


def test_a_change_after_a_kill_leaves_no_pairing_out_and_none_twice(terminal, league):
    for table, key in ("moves", "match_id"), ("logs", "match_id"), ("results", "match_id"):
        terminal.sql(f"DELETE FROM {table} WHERE {key} > 7")
    terminal.sql("DELETE FROM matches WHERE id > 7")
    terminal.sql("UPDATE tournaments SET status = 'unfinished'")
    terminal(*LADDER, "random")
    terminal("resume", 1)
    seatings = terminal.sql(SEATINGS.format("tournament_id"))
    assert len(seatings) == len(set(seatings)) == 2 * 5 * 4


def test_a_ladder_of_a_gauntlet_plays_a_newcomer_against_the_references_alone(tmp_path):
    def call(*agents, **terms):
        plan = arena.Plan(
            "pig:goal=5", agents, name="marks", ladder=True, isolation="none", **terms
        )
        tournament = arena.run(plan, db=tmp_path / "marks.db")
        return arena.Database(tmp_path / "marks.db").history(tournament=tournament)

    assert len(call("greedy", "random", "random", gauntlet="greedy")) == 4
    played = call(arena.Entrant("random", name="late"))
    assert [sorted(row["agents"]) for row in played] == [["greedy", "late"]] * 2


def test_tables_of_three_keep_their_order_whichever_way_the_agents_are_named(terminal):
    game, agents = "pig:players=3,goal=5", ["greedy", "random", "maxn:depth=1"]
    terminal("ladder", game, *agents, *NAMED)
    terminal("ladder", game, "maxn:depth=2", *reversed(agents), *NAMED)
    assert size(terminal) == 4 * 3


class Generation(arena.Agent):
    def __init__(self, step: int):
        self.step = step

    def choose(self, turn):
        return turn.moves[self.step % len(turn.moves)]


def test_python_objects_keep_their_matches_while_they_are_given_again(terminal, caplog):
    def call(*steps):
        agents = [arena.Entrant(Generation(step), name=f"gen{n}") for n, step in enumerate(steps)]
        plan = arena.Plan("tictactoe", agents, name="gens", ladder=True, isolation="none")
        arena.run(plan, db=terminal.folder / "arena.db")
        return size(terminal)

    assert [call(0, 1), call(0, 1, 2), call(0, 1, 2), call(0, 1, 3)] == [2, 6, 6, 10]
    for table, key in ("moves", "match_id"), ("results", "match_id"), ("matches", "id"):
        terminal.sql(f"DELETE FROM {table} WHERE {key} > 7")
    terminal.sql("UPDATE tournaments SET status = 'unfinished' WHERE id = 3")
    assert call(0, 1, 3) == 10
    assert "leaves the ladder" not in caplog.text


def test_a_moved_folder_is_asked_for_and_its_matches_still_count(terminal, league):
    (terminal.folder / "class").rename(terminal.folder / "moved")
    assert "where they are now with --plugins" in terminal.error("ladder", "tictactoe", *NAMED)
    done = terminal("ladder", "tictactoe", *NAMED, "--plugins", "moved", "--withdraw", "greedy")
    assert size(terminal) == 24 and "match/s" not in done.stderr
