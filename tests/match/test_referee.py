from collections import Counter

import pytest

from tests.submissions import NIM, hand_in

UNISOLATED = "--isolation", "none"


def test_with_three_seats_each_result_goes_to_the_agent_that_sat_there(terminal):
    """Each agent says its own number, which the game pays to whichever seat said it."""
    game = """
        import arena
        class Claim(arena.Game):
            players, zero_sum, payoff_range = 3, False, (0, 9)
            def start(self): return ()
            def to_move(self, state): return len(state)
            def moves(self, state): return range(10)
            def play(self, state, move): return (*state, move)
            def is_over(self, state): return len(state) == 3
            def payoffs(self, state): return state
        class Say(arena.Agent):
            def __init__(self, n: int): self.n = n
            def choose(self, turn): return self.n
    """
    terminal.write("claim.py", game)
    terminal(
        "run", "claim", *(f"say:n={n}" for n in range(4)), "--plugins", "claim.py", *UNISOLATED
    )
    stored = terminal.sql("SELECT agent, seat, payoff FROM results")
    assert Counter(stored) == {(f"say:n={n}", seat, n): 3 for n in range(4) for seat in range(3)}
    wins = terminal.sql("SELECT agent, count(*) FROM results WHERE outcome = 'win' GROUP BY 1")
    assert wins == [("say:n=2", 3), ("say:n=3", 9)]


@pytest.mark.parametrize(("game", "draws"), [("kuhn", 2), ("2048", 2)])
def test_all_matches_of_a_round_get_the_same_luck(terminal, game, draws):
    terminal("run", game, "random", "random", "--rounds", "6", "--isolation", "none", "--seed", "1")
    deals = terminal.sql(
        "SELECT DISTINCT round, group_concat(move) FROM moves JOIN matches ON id = match_id "
        f"WHERE seat IS NULL AND ply <= {draws} GROUP BY match_id"
    )
    assert len(deals) == 6
    assert len({deal for _, deal in deals}) > 1


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("def payoffs(self, state): return 1 / 0", "ZeroDivisionError"),
        ("def payoffs(self, state): return 5, -5", "set payoff_range"),
        ("def moves(self, state): return []", "add a pass"),
        ("def to_move(self, state): return 2", "return a seat from 0 to 1"),
        pytest.param(
            "def is_over(self, state):\n        while True: pass",
            "took over 0.3 s",
            marks=pytest.mark.workers,
        ),
        pytest.param(
            "def is_over(self, state): __import__('os')._exit(0)",
            "the worker exited",
            marks=pytest.mark.workers,
        ),
    ],
)
def test_a_game_that_fails_is_nobodys_loss(terminal, fault, message):
    terminal.write("nim.py", f"{NIM}    {fault}\n")
    words = ["--plugins", "nim.py", "--watchdog", "0.3", "--isolation", "none"]
    assert message in terminal.error("run", "nim", "random", "random", *words, status=1)
    assert terminal.sql("SELECT ending FROM matches") == [("error",)] * 2
    assert terminal.sql("SELECT DISTINCT payoff, outcome, forfeit FROM results") == [(None,) * 3]
    assert all(row["matches"] == 0 for row in terminal.rows("standings"))


def test_a_search_that_crashes_on_the_games_fault_does_not_forfeit(terminal):
    terminal.write("nim.py", f"{NIM}    def payoffs(self, state): return 1\n")
    error = terminal.error("run", "nim", "minimax", "minimax", "--plugins", "nim.py", status=1)
    assert "give one number for each of 2 seats" in error
    assert terminal.sql("SELECT DISTINCT ending FROM matches") == [("error",)]


def test_an_endless_match_is_drawn_at_the_cap(terminal):
    terminal.write("nim.py", f"{NIM}    def play(self, state, move): return 7, 1 - state[1]\n")
    terminal(
        "run", "nim", "random", "random", "--plugins", "nim.py", "--max-plies", "30", *UNISOLATED
    )
    assert terminal.sql("SELECT DISTINCT ending, plies FROM matches") == [("capped", 30)]
    assert terminal.sql("SELECT DISTINCT payoff, outcome FROM results") == [(0, "draw")]


def test_each_match_gets_a_new_agent_and_tells_it_the_result(terminal):
    extra = """
        def __init__(self): self.seats = []
        def start(self, game, seat): self.seats.append(seat)
        def finish(self, payoffs): print(*self.seats, *payoffs)
    """
    hand_in(terminal, "first", extra=extra)
    terminal("run", "tictactoe", "first", "first", "--plugins", "class", "--jobs", "1")
    assert terminal.sql("SELECT output FROM logs") == [("0 1.0 -1.0\n",), ("1 1.0 -1.0\n",)] * 2


def test_a_hidden_game_has_no_state_to_read(terminal):
    hand_in(terminal, "peeks", "return turn.state")
    assert (
        "read turn.view" in terminal("run", "kuhn", "peeks", "random", "--plugins", "class").stdout
    )


def test_no_seat_learns_a_simultaneous_move_early(terminal):
    hand_in(terminal, "counts", "print(len(turn.history)); return turn.moves[0]")
    terminal("run", "rps:rounds=3", "counts", "random", "--plugins", "class")
    assert terminal.sql("SELECT output FROM logs") == [("0\n2\n4\n",)] * 2


def test_a_seat_hears_only_of_its_own_card(terminal):
    body = "print(*(seen.move for seen in turn.history[:2])); return turn.moves[0]"
    hand_in(terminal, "listens", body)
    terminal("run", "kuhn", "listens", "random", "--plugins", "class", "--rounds", "3")
    for match, seat, output in terminal.sql("SELECT match_id, seat, output FROM logs"):
        deal = terminal.sql(f"SELECT move FROM moves WHERE match_id = {match} AND ply <= 2")
        heard = output.split()[:2]
        assert heard[seat] == deal[seat][0]
        assert heard[1 - seat] != deal[1 - seat][0]


def test_no_seats_generator_is_the_decks(terminal):
    """Each seat deals from its generators as the referee deals, so a shared seed would show."""
    source = """
        import random, arena
        from arena.match.steps import random_move
        class Deal(arena.Game):
            chance = True
            def start(self): return ()
            def to_move(self, state): return arena.CHANCE if len(state) < 8 else len(state) - 8
            def moves(self, state): return range(52)
            def play(self, state, move): return (*state, move)
            def is_over(self, state): return len(state) == 10
            def payoffs(self, state): return 0, 0
        class Dealer(arena.Agent):
            def choose(self, turn):
                for rng in (turn.rng, random):
                    print(*(random_move(turn.game, (), arena.CHANCE, rng) for _ in range(8)))
                return 0
    """
    words = ["--plugins", terminal.write("deal.py", source), "--rounds", 5, "--seed", 1]
    terminal("run", "deal", "dealer", "dealer", *words, *UNISOLATED)
    decks = terminal.sql(
        "SELECT DISTINCT group_concat(move, ' ') FROM moves WHERE seat IS NULL GROUP BY match_id"
    )
    dealt = [
        line for (text,) in terminal.sql("SELECT output FROM logs") for line in text.splitlines()
    ]
    assert len(decks) == 5
    assert len(set(dealt)) == len(dealt) == 5 * 2 * 2 * 2  # Rounds, matches, seats, generators.
    assert not set(dealt) & {deck for (deck,) in decks}
