import pytest
from hypothesis import given
from hypothesis import strategies as st

from arena_games.tree import Tree
from tests.searches import after, brute_force


@given(
    st.integers(1, 4),
    st.integers(1, 4),
    st.sampled_from(["best", "random", "worst"]),
    st.integers(),
)
def test_a_nodes_evaluation_is_its_minimax_value(branching, depth, order, seed):
    game = Tree(branching, depth, order, seed)
    value, plies = brute_force(game)(game.start())
    assert (value, plies) == (game.evaluate(game.start(), 0), depth)
    assert game.payoff_range[0] < value < game.payoff_range[1]


def test_the_seed_decides_the_leaves():
    def leaves(seed):
        game = Tree(3, 2, seed=seed)
        return [game.payoffs(after(game, (a, b))) for a in (1, 2, 3) for b in (1, 2, 3)]

    assert leaves(1) == leaves(1) != leaves(2)


def test_given_leaves_lie_from_left_to_right():
    game = Tree(branching=2, leaves="3/-1.5/8/2")
    assert [game.payoffs(after(game, m))[0] for m in ("1 1", "1 2", "2 1", "2 2")] == [
        3,
        -1.5,
        8,
        2,
    ]


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"leaves": "1/2/3/4"}, "do not fill"),
        ({"leaves": "1/nan/3"}, "numbers between slashes"),
        ({"leaves": "1/2/3", "depth": 2}, "depth 1"),
        ({"branching": 0}, "branching runs"),
        ({"depth": 101}, "depth runs"),
        ({"depth": 60, "order": "worst"}, "smaller tree"),
    ],
)
def test_bad_options_are_refused(options, reason):
    with pytest.raises(ValueError, match=reason):
        Tree(**options)


@given(st.text("0123456789/.-e x"))
def test_any_leaves_are_a_tree_or_a_value_error(text):
    try:
        game = Tree(branching=2, leaves=text)
    except ValueError:
        return
    assert 2**game.depth == text.count("/") + 1
