"""Learns a small Connect Four by self-play, as AlphaZero does, with a network in plain NumPy.

    pip install -e ".[onnx]" onnx
    python learn.py [GENERATIONS [ROUNDS]]

It leaves each generation's network, and `learning.db`, in the working folder.
"""

import sys
from pathlib import Path

import numpy as np
import onnx
from numpy.typing import NDArray

import arena

GAME, DB = "connect4:rows=5,columns=5", "learning.db"
LIMITS = arena.Limits(nodes=64)
HIDDEN, BATCH, EPOCHS, RATE, MOMENTUM, DECAY, WINDOW = 128, 64, 6, 0.02, 0.9, 0.0001, 3
GRAPH = """
    <ir_version: 8, opset_import: ["": 17]>
    network (float[N, 100] board) => (float[N, 5] priors, float[N, 1] values) {
        sums = Gemm(board, w0, w1)   hidden = Relu(sums)
        logits = Gemm(hidden, w2, w3)   priors = Softmax(logits)
        lead = Gemm(hidden, w4, w5)   values = Tanh(lead)
    }"""

Array = NDArray[np.float32]
rng = np.random.default_rng(1)


def layer(inputs: int, outputs: int) -> list[Array]:
    weights = rng.normal(0, inputs**-0.5, (inputs, outputs))
    return [weights.astype(np.float32), np.zeros(outputs, np.float32)]


def gradients(w: list[Array], boards: Array, policies: Array, payoffs: Array) -> list[Array]:
    """Of the priors' cross-entropy plus half the values' squared error."""
    hidden = np.maximum(boards @ w[0] + w[1], 0)
    logits, values = hidden @ w[2] + w[3], np.tanh(hidden @ w[4] + w[5])
    odds = np.exp(logits - logits.max(1, keepdims=True))
    by_logit = odds / odds.sum(1, keepdims=True) - policies
    by_lead = (values - payoffs[:, None]) * (1 - values**2)
    by_sum = (by_logit @ w[2].T + by_lead @ w[4].T) * (hidden > 0)
    layers = (boards, by_sum), (hidden, by_logit), (hidden, by_lead)
    return [each / len(boards) for x, error in layers for each in (x.T @ error, error.sum(0))]


def train(w: list[Array], files: list[str]) -> None:
    """Gradient descent with momentum, on each position and its mirror image."""
    parts = [dict(np.load(file)) for file in files]
    boards, policies, payoffs = (
        np.concatenate([part[name] for part in parts])
        for name in ("observations", "policies", "payoffs")
    )
    boards = np.concatenate([boards, boards[..., ::-1]]).reshape(2 * len(boards), -1)
    policies, payoffs = np.concatenate([policies, policies[:, ::-1]]), np.tile(payoffs, 2)
    speeds = [np.zeros_like(each) for each in w]
    for _ in range(EPOCHS):
        for rows in np.array_split(rng.permutation(len(boards)), len(boards) // BATCH + 1):
            slopes = gradients(w, boards[rows], policies[rows], payoffs[rows])
            for weights, speed, slope in zip(w, speeds, slopes, strict=True):
                speed[:] = MOMENTUM * speed - RATE * (slope + DECAY * weights)
                weights += speed


def save(w: list[Array], generation: int) -> str:
    """Returns the entrant that plays with this network."""
    model = onnx.parser.parse_model(GRAPH)
    model.graph.initializer.extend(
        onnx.numpy_helper.from_array(x, f"w{i}") for i, x in enumerate(w)
    )
    onnx.save(model, f"gen{generation}.onnx")
    return f"puct:model=gen{generation}.onnx"


def main(generations: int = 5, rounds: int = 200) -> None:
    if Path(DB).exists():
        sys.exit(f"{DB} is here from an earlier run; remove it, or work in another folder")
    w = [*layer(100, HIDDEN), *layer(HIDDEN, 5), *layer(HIDDEN, 1)]
    agents, files = [save(w, 0)], list[str]()
    for generation in range(1, generations + 1):
        explorer = f"{agents[-1]},noise=0.25,temperature=1,temperature_plies=10"
        plan = arena.Plan(GAME, [explorer] * 2, rounds=rounds, limits=LIMITS, seed=generation)
        files.append(f"games{generation}.npz")
        positions = arena.export_npz(files[-1], arena.run(plan, db=DB), db=DB)
        train(w, files[-WINDOW:])
        agents.append(save(w, generation))
        print(f"generation {generation} has learnt from {positions:,} new positions", flush=True)

    field = [arena.Entrant(agent, name=f"gen{number}") for number, agent in enumerate(agents)]
    rounds = rounds // 15 + 1
    ladder = arena.Plan(GAME, field, ladder=True, name="gens", rounds=rounds, limits=LIMITS, seed=0)
    for row in arena.Database(DB).standings(arena.run(ladder, db=DB), anchor="gen0"):
        print("{agent}: {elo:+.0f} Elo ({elo_low:+.0f} to {elo_high:+.0f})".format(**row))

    test = arena.Sprt(0, 30, max_pairs=20 * rounds)
    duel = arena.Plan(GAME, [field[-1], field[0]], sprt=test, limits=LIMITS, seed=-1)
    found = arena.Database(DB).sprt(arena.run(duel, db=DB))
    print("{new} against {old}: {verdict} after {pairs} pairs, {elo:+.0f} Elo".format(**found))


if __name__ == "__main__":
    if len(words := sys.argv[1:]) > 2 or not all(word.isdecimal() for word in words):
        sys.exit(__doc__)
    main(*map(int, words))
