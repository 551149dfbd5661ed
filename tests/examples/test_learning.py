import runpy
from pathlib import Path

import numpy as np
import pytest


@pytest.fixture(scope="module")
def learn():
    pytest.importorskip("onnx")
    return runpy.run_path(str(Path(__file__).parents[2] / "plugins/examples/learning/learn.py"))


def test_its_gradients_are_the_slopes_of_its_loss(learn):
    rng = np.random.default_rng(0)
    w = [rng.normal(size=shape) for shape in [(4, 3), 3, (3, 5), 5, (3, 1), 1]]
    boards, policies, payoffs = rng.normal(size=(6, 4)), np.eye(6, 5) / 2 + 0.1, rng.normal(size=6)
    policies /= policies.sum(1, keepdims=True)

    def loss():
        hidden = np.maximum(boards @ w[0] + w[1], 0)
        odds, values = np.exp(hidden @ w[2] + w[3]), np.tanh(hidden @ w[4] + w[5])[:, 0]
        entropy = -(policies * np.log(odds / odds.sum(1, keepdims=True))).sum(1)
        return (entropy + (values - payoffs) ** 2 / 2).mean()

    for weights, slopes in zip(w, learn["gradients"](w, boards, policies, payoffs), strict=True):
        before = loss()
        weights.flat[0] += 1e-7
        assert (loss() - before) / 1e-7 == pytest.approx(slopes.flat[0], abs=1e-4)


def test_one_small_generation_goes_from_self_play_to_a_verdict(
    learn, terminal, monkeypatch, capsys
):
    monkeypatch.chdir(terminal.folder)
    learn["main"](1, 2)
    assert "gen1 against gen0" in capsys.readouterr().out
    assert terminal.sql("SELECT DISTINCT ending FROM matches", "learning.db") == [("played",)]
    assert Path("gen0.onnx").read_bytes() != Path("gen1.onnx").read_bytes()


def test_it_answers_other_words_than_numbers_with_its_usage(learn, monkeypatch):
    monkeypatch.setattr("sys.argv", ["learn.py", "--help"])
    with pytest.raises(SystemExit, match="GENERATIONS"):
        runpy.run_path(learn["__file__"], run_name="__main__")
