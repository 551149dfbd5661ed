"""ConnectX agents, written as Kaggle's kernels are, against Kaggle's own environment."""

import contextlib
import io
import sys

import pytest

import arena
from tests.levels import LEVELS
from tests.submissions import forfeits

LOOKAHEAD = """
    import numpy as np
    from helper import WEIGHT

    seen = []

    def drop_piece(grid, col, mark, config):
        grid = grid.copy()
        grid[max(r for r in range(config.rows) if grid[r][col] == 0)][col] = mark
        return grid

    def my_agent(obs, config):
        seen.append(obs.step)
        grid = np.asarray(obs.board).reshape(config.rows, config["columns"])
        def score(col):
            after = drop_piece(grid, col, obs["mark"], config)
            runs = (after[:, 1:] == obs.mark) & (after[:, :-1] == obs.mark)
            return WEIGHT * runs.sum() + (col * len(seen) + obs.step) % config.inarow
        valid = [c for c in range(config.columns) if obs.board[c] == 0]
        obs.board[0] = 9
        return int(max(valid, key=score))

    if __name__ == "__main__":
        raise SystemExit("for testing by hand")
"""
ONE_ARGUMENT = """
    def act(observation):
        return [c for c in range(7) if observation.board[c] == 0][sum(observation.board) % 3 - 1]
"""
AN_OBJECT = """
    class Agent:
        def __call__(self, obs, conf):
            assert obs.remainingOverageTime > 1 and conf.actTimeout == conf.timeout == 2
            return max((c for c in range(conf.columns) if not obs.board[c]), key=lambda c: c % 4)

    model = Agent()
    agent = lambda obs, conf: model(obs, conf)
"""


@pytest.fixture(scope="module")
def kaggle():
    with contextlib.redirect_stdout(io.StringIO()):  # It lists the games that it can't load.
        return pytest.importorskip("kaggle_environments")


def kernel(terminal, name, code, weight=3):
    terminal.write(f"{name}/helper.py", f"WEIGHT = {weight}")
    return terminal.write(f"{name}/main.py", code)


@pytest.mark.parametrize(
    ("first", "second", "rows"),
    [(LOOKAHEAD, ONE_ARGUMENT, 6), (AN_OBJECT, LOOKAHEAD, 6), (LOOKAHEAD, LOOKAHEAD, 5)],
    ids=["one argument", "an object", "five rows"],
)
def test_the_moves_and_the_scores_are_kaggles(terminal, kaggle, monkeypatch, first, second, rows):
    files = [str(kernel(terminal, name, code)) for name, code in (("a", first), ("b", second))]
    match = arena.play_match(f"connect4:rows={rows}", [f"connectx:file={each}" for each in files])
    monkeypatch.setitem(sys.modules, "helper", None)
    monkeypatch.delitem(sys.modules, "helper")
    _, *steps = kaggle.make("connectx", {"rows": rows}, debug=True).run(files)
    assert match.moves == [str(step[ply % 2].action + 1) for ply, step in enumerate(steps)]
    assert match.payoffs == [seat.reward for seat in steps[-1]]
    assert match.ending == "played"


@pytest.mark.parametrize("isolation", LEVELS)
def test_each_has_its_own_helper_and_seeded_generators(terminal, isolation):
    code = """
        import random
        import numpy as np

        def agent(obs, config):
            from helper import WEIGHT
            valid = [c for c in range(config.columns) if obs.board[c] == 0]
            return WEIGHT if obs.step < 2 else np.random.choice(random.sample(valid, 2))
    """
    agents = [f"connectx:file={kernel(terminal, str(n), code, n).parent}" for n in (0, 6)]
    terms = "--opening-plies", 0, "--seed", 1, "--max-plies", 8, "--isolation", isolation
    terminal("run", "connect4", *agents, *terms)
    assert terminal.sql("SELECT move FROM moves WHERE ply < 3") == [("1",), ("7",), ("7",), ("1",)]
    assert forfeits(terminal) == [] and terminal.rows("verify") == []


@pytest.mark.parametrize(
    ("code", "kind"),
    [("def f(o): return 7", "illegal"), ("def f(o): return '3'", "crash"), ("x = 1", "crash")],
)
def test_what_kaggle_counts_as_invalid_forfeits(terminal, code, kind):
    agents = [f"connectx:file={kernel(terminal, 'a', code)}", "random"]
    assert arena.play_match("connect4", agents).forfeits == [kind, None]
