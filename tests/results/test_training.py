import json

import numpy as np
import pytest

from tests.submissions import hand_in

QUICK = "--isolation", "none", "--seed", 1, "--nodes", 21
CHOSEN = """
    SELECT match_id, seat, move, extra, payoff FROM moves JOIN results USING (match_id, seat)
    WHERE seconds NOT NULL ORDER BY match_id, ply
"""


def exported(terminal, *words):
    terminal("export", *words, "--output", "games.npz")
    with np.load(terminal.folder / "games.npz") as arrays:
        return dict(arrays)


def test_each_chosen_move_is_a_row_with_its_visits_or_itself_as_the_policy(terminal):
    terminal("run", "tictactoe", "puct", "random", "--rounds", 3, "--opening-plies", 2, *QUICK)
    data, rows = exported(terminal), terminal.sql(CHOSEN)
    assert data["observations"].shape == (len(rows), 4, 3, 3)
    assert {extra is None for *_, extra, _ in rows} == {True, False}
    for row, (match, seat, move, extra, payoff) in enumerate(rows):
        assert [data[name][row] for name in ("matches", "seats", "payoffs")] == [
            match,
            seat,
            payoff,
        ]
        visits = json.loads(extra)["visits"] if extra else {move: 20}
        shares = [visits.get(str(square), 0) / 20 for square in range(1, 10)]
        assert data["policies"][row] == pytest.approx(shares)
    is_empty = data["observations"][:, :2].sum(axis=1).reshape(-1, 9) == 0
    assert (data["masks"] == is_empty).all() and data["masks"].sum(axis=1).max() == 7


@pytest.mark.parametrize(
    ("visits", "policy", "is_warned"),
    [
        ("{'1': 1, '2': 3, '8': 0}", [0.25, 0.75, 0, 0, 0, 0, 0], False),
        ("{}", [0, 0, 0, 1, 0, 0, 0], False),
        ("{move: 1 for move in turn.moves}", [0, 0, 0, 1, 0, 0, 0], True),  # Column 1 is move 0.
        ("[1] * 7", [0, 0, 0, 1, 0, 0, 0], True),
        ("{'1': -1, '2': 3}", [0, 0, 0, 1, 0, 0, 0], True),
    ],
)
def test_visits_that_name_no_legal_move_are_not_taken_for_a_policy(
    terminal, visits, policy, is_warned
):
    hand_in(terminal, "mine", f"turn.stats.extra['visits'] = {visits}; return '4'")
    short = "--opening-plies", 0, "--max-plies", 1
    terminal("run", "connect4", "mine", "mine", "--plugins", "class", *short, *QUICK)
    done = terminal("export", "--output", "games.npz")
    assert ("mine's visits don't fit" in done.stderr) == is_warned
    with np.load(terminal.folder / "games.npz") as arrays:
        assert arrays["policies"].tolist() == [policy, policy]


def test_a_hidden_game_shows_each_seat_only_its_own_card(terminal):
    terminal("run", "kuhn", "random", "random", "--rounds", 5, *QUICK)
    data = exported(terminal, "--format", "npz")
    dealt = "SELECT move FROM moves WHERE match_id = {} AND ply = {}"
    for flags, match, seat in zip(
        *map(data.get, ("observations", "matches", "seats")), strict=True
    ):
        ((card,),) = terminal.sql(dealt.format(match, seat + 1))
        assert flags[2:8].tolist() == [card == each for each in "JQK---"]


def test_what_cannot_be_training_data_is_refused_and_leaves_no_file(terminal):
    code = "import arena\nclass Bad(arena.Agent):\n    def choose(self, turn): return 0"
    terminal(
        "run", "tictactoe", "bad", "random", "--plugins", terminal.write("bad.py", code), *QUICK
    )
    terminal("run", "rps", "random", "random", *QUICK)
    for which, complaint in [([], "name a tournament"), ([1], "no agent has"), ([2], "observe")]:
        assert complaint in terminal.error("export", *which, "--output", "games.npz")
    assert not list(terminal.folder.glob("*npz*"))
