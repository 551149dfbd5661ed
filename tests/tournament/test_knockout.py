import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len

import arena
from arena.cli.bracket import print_bracket
from arena.tournament.formats.duels import Duel
from arena.tournament.formats.knockout import Bracket, Knockout
from tests.tournament.simulation import play_out

QUICK = ["--isolation", "none", "--seed", 1]


def bracket_of(entrants, rounds, play):
    knockout = Knockout(entrants, rounds)
    pairings, duels = play_out(lambda duels: Bracket(knockout, duels).pairings, play)
    assert len(pairings) <= knockout.size
    assert [each.round for each in pairings] == sorted(each.round for each in pairings)
    return Bracket(knockout, duels)


def won_by(strength):
    def play(seating):
        won = float(strength(seating[0]) > strength(seating[1]))
        return Duel(seating, (won, 1 - won))

    return play


def test_sixteen_are_drawn_as_in_the_ncaa_tournament():
    first = bracket_of(16, 1, won_by(lambda seed: -seed)).stages[0]
    assert [(tie.sides[0] + 1, tie.sides[1] + 1) for tie in first] == [
        *[(1, 16), (8, 9), (4, 13), (5, 12)],
        *[(2, 15), (7, 10), (3, 14), (6, 11)],
    ]


@given(st.integers(2, 40), st.integers(1, 3))
def test_the_best_seeds_have_the_byes_and_meet_last(entrants, rounds):
    bracket = bracket_of(entrants, rounds, won_by(lambda seed: -seed))
    byes = sorted(tie.winner for tie in bracket.stages[0] if tie.decided_by == "bye")
    assert byes == list(range(2 * len(bracket.stages[0]) - entrants))
    for ties in bracket.stages:
        assert sorted(tie.winner for tie in ties) == list(range(len(ties)))
    assert len(bracket.pairings) == 2 * rounds * (entrants - 1)


@given(st.permutations(range(11)))
def test_the_strongest_wins_from_any_seed(strengths):
    (final,) = bracket_of(11, 1, won_by(strengths.__getitem__)).stages[-1]
    assert final.winner == strengths.index(10)


@pytest.mark.parametrize(
    ("first_seat_points", "winner", "decided_by"),
    [
        ([0.5, 1], 1, "points"),
        ([1, 1, 0.5, 0.5, 0, 0.5], 1, "extra pairs"),
        ([1, 1, 1, 1, 1, 1, 0, 1], 1, "extra pairs"),
        ([1, 1, 0, 0, 0.5, 0.5, 1, 1], 0, "seed"),
    ],
)
def test_a_level_tie_gets_three_more_pairs_and_then_goes_by_seed(
    first_seat_points, winner, decided_by
):
    script = iter(first_seat_points)
    bracket = bracket_of(2, 1, lambda seating: Duel(seating, (won := next(script), 1 - won)))
    ((final,),) = bracket.stages
    assert (final.winner, final.decided_by) == (winner, decided_by)
    assert len(final.duels) == len(first_seat_points)


def test_an_earlier_tournament_seeds_it_and_the_bracket_agrees_with_the_matches(terminal):
    agents = ["random", "greedy", "minimax:depth=2"]
    terminal("run", "tictactoe", *agents, "--rounds", 4, "--name", "heats", *QUICK)
    order = [row["agent"] for row in terminal.rows("standings")]
    assert order != agents
    words = "tictactoe", "minimax:depth=1", *agents, "--pairing", "knockout", "--seeded-by", "heats"
    done = terminal("run", *words, *QUICK)
    assert "seeded last, for want of a rank in tournament 1: minimax:depth=1" in done.stderr
    seeds = {row["seed"]: row["agent"] for row in terminal.rows("standings")}
    assert [seeds[seed] for seed in range(1, 5)] == [*order, "minimax:depth=1"]
    *_, final = ties = terminal.rows("bracket")
    assert [tie["name"] for tie in ties] == ["semi-final", "semi-final", "final"]
    stored = terminal.sql(
        "SELECT agent, sum((payoff + 1) / 2) FROM results WHERE match_id > "
        f"(SELECT max(id) FROM matches) - {final['matches']} GROUP BY agent"
    )
    assert dict(stored) == dict(zip(final["agents"], final["points"], strict=True))
    assert f"The winner is {final['winner']}." in done.stdout
    reached = {row["reached"]: row["agent"] for row in terminal.rows("standings")}
    assert reached["winner"] == final["winner"]
    assert "is no knockout" in terminal.error("bracket", "heats")
    strangers = "tictactoe", "mcts", "pvs", "--pairing", "knockout", "--seeded-by", 1
    assert "ranks none of the entrants" in terminal.error("run", *strangers)


def test_each_stage_takes_the_next_opening_of_a_book(terminal):
    terminal.write("book.txt", "1\n2\n3\n4\n5\n6\n7\n")
    agents = ["greedy", "random", "random", "random"]
    terminal("run", "connect4", *agents, "--pairing", "knockout", "--openings", "book.txt", *QUICK)
    firsts = terminal.sql("SELECT round, move FROM moves JOIN matches ON id = match_id AND ply = 1")
    assert {round_ for round_, _ in firsts} >= {1, 2}
    assert all(move == str((round_ - 1) % 7 + 1) for round_, move in firsts)


def test_a_bracket_of_long_names_fits_eighty_columns(tmp_path, capsys):
    names = [f"{'非常に長い名前' * 3}-{'x' * 20}-{n}" for n in range(7)]
    agents = [arena.Entrant("random", name=name) for name in names]
    plan = arena.Plan("tictactoe", agents, pairing="knockout", isolation="none", seed=1)
    arena.run(plan, db=tmp_path / "cup.db")
    print_bracket(arena.Database(tmp_path / "cup.db").bracket())
    tree = capsys.readouterr().out.partition("\n\nA level")[0]
    assert max(map(cell_len, tree.splitlines())) <= 80
    assert all(f"-{n} " in tree for n in range(7))
