import sys
from collections import Counter
from functools import cache
from pathlib import Path

import numpy as np
import pytest

import arena
from arena.discovery.catalog import Catalog
from arena.discovery.version import Version
from arena.executors.cluster.bundle import pack
from arena_agents import PUCT
from arena_games import ConnectFour, TicTacToe, Twenty48

GAME = TicTacToe()


def search(agent, state=None, nodes=200, game=GAME, seed=0, **budget):
    turn = arena.Turn.at(game, state or game.start(), arena.Budget(nodes, **budget), seed=seed)
    return agent.choose(turn), turn.stats


class Given(PUCT):
    def __init__(self, model):
        self.model, self.batches = model, []

    def predict(self, observations):
        self.batches.append(len(observations))
        return self.model(observations)


def fixed(priors, **options):
    return Given(lambda batch: ([priors] * len(batch), [[0]] * len(batch)), **options)


@cache
def minimax(state):
    """For the mover, by brute force."""
    if GAME.is_over(state):
        return GAME.payoffs(state)[GAME.to_move(state)]
    return max(-minimax(GAME.play(state, move)) for move in GAME.moves(state))


def oracle(observations):
    values = []
    for own, other, _, is_second in observations.reshape(-1, 4, 9):
        marks = ".ox" if is_second[0] else ".xo"
        values.append(minimax("".join(marks[int(cell)] for cell in own + 2 * other)))
    return np.ones((len(values), 9)), values


@pytest.mark.parametrize("state", ["x........", "xo.......", "x...o...x", "....x...o", ".x..o.x.."])
def test_true_values_give_perfect_play_in_either_seat(state):
    move, stats = search(Given(oracle), state, nodes=60)
    assert -minimax(GAME.play(state, move)) == minimax(state) == pytest.approx(stats.value, abs=0.4)


@pytest.mark.parametrize(("state", "best"), [("xx.oo....", 3), ("xx.oo.x..", 6), ("xx..o....", 3)])
def test_with_no_network_it_wins_and_blocks(state, best):
    assert search(PUCT(), state, nodes=400)[0] == best


def test_visits_follow_the_legal_priors_and_add_up_to_the_budget():
    game, priors = ConnectFour(rows=12, columns=4), [9, 6, 3, 1]
    state = game.read_position("1" * 12)
    _, stats = search(agent := fixed(priors, batch=8), state, nodes=101, game=game)
    assert stats.extra["visits"] == pytest.approx({"2": 60, "3": 30, "4": 10}, abs=2)
    assert stats.nodes == 101 == 1 + sum(stats.extra["visits"].values())
    assert max(agent.batches) == 8 and len(agent.batches) < 30


def test_a_temperature_draws_moves_by_their_visits_and_noise_varies_the_visits():
    priors = [3, 1, 0, 0, 0, 0, 0, 0, 0]
    warm = Counter(search(fixed(priors, temperature=1), nodes=9, seed=s)[0] for s in range(200))
    assert warm == pytest.approx({1: 150, 2: 50}, abs=20)
    cooled = fixed(priors, temperature=1, temperature_plies=0)
    assert {search(cooled, nodes=9, seed=seed)[0] for seed in range(20)} == {1}
    noisy = [search(PUCT(noise=0.25), seed=seed)[1].extra for seed in (1, 1, 2)]
    assert noisy[0] == noisy[1] != noisy[2]


def test_it_keeps_to_each_kind_of_budget_and_plays_against_chance():
    assert search(fixed([0, 0, 1, 0, 0, 0, 0, 0, 0]), nodes=1)[0] == 3
    assert search(PUCT(), depth=2)[1].depth == 2
    assert search(PUCT(), nodes=None, seconds=0)[0] in range(1, 10)
    game = Twenty48()
    state = game.read_position("2,2,.,./.,.,.,./.,.,.,./.,.,.,. 0")
    move, stats = search(PUCT(), state, game=game)
    assert move in game.moves(state) and stats.nodes == 200


@pytest.mark.parametrize(
    ("agent", "complaint"),
    [
        (fixed([1] * 8), r"they are \(1, 9\)"),
        (fixed([-1] * 9), "logits=true"),
        (fixed([np.nan] * 9), "NaN"),
        (Given(lambda batch: None), "return priors, values"),
    ],
)
def test_a_wrong_prediction_is_explained(agent, complaint):
    with pytest.raises(arena.UsageError, match=complaint):
        search(agent)


@pytest.mark.parametrize(("value", "warnings"), [(7, 1), (-1.5, 1), (1, 0), (-1.0005, 0)])
def test_a_value_outside_the_payoffs_gets_one_warning(value, warnings, capsys):
    agent = Given(lambda batch: (np.ones((len(batch), 9)), [value] * len(batch)))
    search(agent), search(agent)
    warning = f"the value {value}, but tictactoe's payoffs run from -1 to 1"
    said = capsys.readouterr().err
    assert said.count("warning") == said.count(warning) == warnings


def write_model(path, best, shape="N, 4, 3, 3", **saving):
    """Its logits favour one square, and its values come first."""
    onnx = pytest.importorskip("onnx")
    model = onnx.parser.parse_model(f"""
        <ir_version: 8, opset_import: ["": 17]>
        net (float[{shape}] x) => (float[?, 1] value, float[?, 9] policy) {{
            flat = Flatten(x)   value = MatMul(flat, v)   policy = Gemm(flat, w, b)
        }}""")
    weights = {"v": np.zeros((36, 1)), "w": np.zeros((36, 9)), "b": 9 * np.eye(9)[best - 1] - 5}
    for name, array in weights.items():
        model.graph.initializer.append(onnx.numpy_helper.from_array(array.astype("f"), name))
    onnx.save(model, path, **saving)
    return path


@pytest.mark.parametrize("shape", ["N, 4, 3, 3", "1, 4, 3, 3", "3, 36"])
def test_a_model_plays_as_exporters_write_it(tmp_path, shape):
    assert search(PUCT(write_model(tmp_path / "net.onnx", 6, shape), logits=True), nodes=30)[0] == 6


def test_each_checkpoint_is_a_version_of_its_own(terminal):
    run = "run", "tictactoe", "puct:model=net.onnx,logits=true", "random", "--nodes", 5
    for best in (2, 8):
        write_model(terminal.folder / "net.onnx", best)
        terminal(*run, "--isolation", "none" if best == 2 else "process")
    first_moves = "SELECT move FROM moves WHERE ply = 1 AND nodes = 5 ORDER BY match_id"
    assert terminal.sql(first_moves) == [("2",), ("8",)]
    versions = "SELECT count(DISTINCT fingerprint) FROM entrants WHERE name = 'puct'"
    assert terminal.sql(versions) == [(2,)]


@pytest.mark.parametrize(
    ("agent", "weights"),
    [("puct", "net.onnx.data"), ("mine", "weights.bin"), ("puct", "data/0.bin")],
)
def test_weights_beside_a_model_are_versioned_and_sent_with_it(terminal, agent, weights):
    folder = terminal.folder / "models"
    (folder / "data").mkdir(parents=True)
    (folder / "unrelated.data").touch()
    write_model(folder / "net.onnx", 2, save_as_external_data=True, location=weights)
    terminal.write("mine.py", "from arena_agents import PUCT\nclass Mine(PUCT): pass")
    catalog, db = Catalog([terminal.folder / "mine.py"]), terminal.folder / "arena.db"
    spec = catalog.spec("agent", f"{agent}:model={folder / 'net.onnx'}")
    assert spec.files == (str(folder / "net.onnx"), str(folder / weights))  # A sandbox's mounts.
    assert any(name.endswith(Path(weights).name) for name in Version(spec, db).digests)
    bundle = pack([spec], db)
    (folder / weights).unlink()
    moved = bundle.unpack(terminal.folder / "worker")[spec]
    assert search(PUCT(dict(moved.arguments)["model"], logits=True), nodes=30)[0] == 2


def write_locations(path, *locations):
    onnx = pytest.importorskip("onnx")
    entries = [{"key": "location", "value": str(each)} for each in locations]
    path.write_bytes(onnx.TensorProto(external_data=entries).SerializeToString())


def test_a_model_reaches_nothing_outside_its_folder_or_in_another_submission(terminal):
    own, outside = terminal.write("class/ann.bin", ""), terminal.write("secret.txt", "")
    terminal.write("class/bob/agent.py", "from arena_agents import PUCT\nclass Bob(PUCT): pass")
    model = own.with_suffix(".onnx")
    write_locations(model, "ann.bin", "bob/agent.py", "../secret.txt", outside, "bob", "\0")
    assert Catalog([own.parent]).spec("agent", f"puct:model={model}").files == (
        str(model),
        str(own),
    )


def test_a_model_that_names_the_database_is_refused_in_the_sandbox(terminal):
    terminal("run", "tictactoe", "random", "random", "--db", "cup.db")
    write_locations(terminal.folder / "net.onnx", "cup.db")
    words = "puct:model=net.onnx", "random", "--db", "cup.db", "--isolation", "sandbox"
    assert "would show it the database" in terminal.error("run", "tictactoe", *words)


def test_a_model_with_its_planes_last_is_told_to_transpose(tmp_path):
    with pytest.raises(arena.UsageError, match="transpose"):
        search(PUCT(write_model(tmp_path / "net.onnx", 6, "N, 3, 3, 4")))


def test_what_does_not_fit_is_refused_before_any_match(terminal, monkeypatch):
    write_model(terminal.folder / "net.onnx", 1)
    terminal.write("text.onnx", "no model")
    for game, model, complaint in [
        ("connect4", "net.onnx", "this game's are (4, 6, 7)"),
        ("tictactoe", "net.onnx", "logits=true"),
        ("tictactoe", "text.onnx", "as an ONNX model"),
        ("tictactoe", "none.onnx", "none.onnx"),
        ("pig", "net.onnx", "no observe"),
    ]:
        assert complaint in terminal.error("run", game, f"puct:model={model}", "random")
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    assert ".[onnx]" in terminal.error("run", "tictactoe", "puct:model=text.onnx", "random")


def test_a_users_own_puct_keeps_its_name(terminal):
    code = (
        "import arena\nclass Puct(arena.Agent):\n    def choose(self, turn): return turn.moves[0]"
    )
    terminal("run", "tictactoe", "puct", "random", "--plugins", terminal.write("mine.py", code))
    assert terminal.sql("SELECT plugin FROM entrants WHERE name = 'puct'") == [("mine",)]


def test_an_action_out_of_range_deep_in_the_tree_is_explained():
    class Growing(TicTacToe):
        def moves(self, state):
            return [*super().moves(state), *[10] * ("o" in state)]

    with pytest.raises(arena.UsageError, match="from 0 to 8"):
        search(PUCT(), game=Growing())


def test_a_tree_grows_past_its_first_room():
    stats = search(PUCT(), nodes=5_000, game=ConnectFour())[1]
    assert sum(stats.extra["visits"].values()) == 4_999
