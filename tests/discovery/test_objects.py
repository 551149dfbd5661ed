"""Games and agents that are given as Python objects, written as people write them in cells."""

import json
import os
import subprocess
import sys
from functools import partial

import pytest

import arena
from arena.discovery.catalog import Catalog
from arena_agents import AlphaBeta
from tests.cells import run_cell
from tests.levels import LEVELS, SANDBOX
from tests.submissions import NIM, forfeits, outputs, played

CELL = """
    import enum, functools, arena
    from dataclasses import dataclass
    from random import choice
    from typing import NamedTuple

    class Side(enum.Enum):
        LEFT = 0
        RIGHT = 1

    class Pile(NamedTuple):
        stones: int
        side: Side

    @dataclass(frozen=True)
    class Take:
        count: int

    class Stones(arena.Game):
        def __init__(self, stones: int = 9): self.stones = stones
        def start(self): return Pile(self.stones, Side.LEFT)
        def to_move(self, state): return state.side.value
        def moves(self, state): return [Take(n) for n in (1, 2, 3) if n <= state.stones]
        def play(self, state, move):
            return Pile(state.stones - move.count, Side(1 - state.side.value))
        def is_over(self, state): return state.stones == 0
        def payoffs(self, state): return (-1, 1) if state.side is Side.LEFT else (1, -1)
        def move_text(self, move): return str(move.count)

    WORDS = {"a", "set", "of", "words"}

    @functools.cache
    def is_lost(stones):
        return not any(is_lost(stones - n) for n in (1, 2, 3) if n <= stones)

    class Mine(arena.Agent):
        def __init__(self, depth: int = 1):
            self.depth, self.seen = depth, []

        @functools.cached_property
        def words(self):
            return len(WORDS)

        def start(self, game, seat):
            print("depth", self.depth, "after", len(self.seen), self.words)

        def choose(self, turn):
            assert isinstance(turn.state, Pile) and turn.state.side is Side(turn.seat)
            self.seen.append(turn.state)
            good = [Take(n) for n in (1, 2, 3) if is_lost(turn.state.stones - n)]
            return next((move for move in good if move in turn.moves), Take(1))

    calls = []

    def my_function(turn):
        calls.append(1)
        print("first call" if len(turn.history) < 2 and len(calls) == 1 else "later")
        assert len(calls) == 1 + len(turn.history) // 2
        return choice(turn.moves)
"""


@pytest.fixture(autouse=True)
def here(terminal, monkeypatch):
    monkeypatch.chdir(terminal.folder)


def field(cells):
    return [cells["Mine"], cells["Mine"](depth=3), cells["my_function"]]


def version(given):
    return Catalog().spec("agent", given).source.stamp


@pytest.mark.parametrize("isolation", LEVELS)
def test_a_cells_game_class_instance_and_function_play_and_repeat(terminal, isolation):
    cells = run_cell(CELL)
    agents, game = field(cells), cells["Stones"](stones=10)
    arena.run(arena.Plan(game, [*agents, "greedy"], seed=1, isolation=isolation))
    assert forfeits(terminal) == []
    stored = terminal.sql("SELECT agent, options FROM entrants ORDER BY id")
    assert [label for label, _ in stored] == ["mine", "mine#2", "my_function", "greedy"]
    assert [json.loads(options) for _, options in stored[:2]] == [{"depth": 1}, {"depth": 3}]
    assert outputs(terminal, "mine#2") == {"depth 3 after 0 4"}
    first = "SELECT DISTINCT outcome FROM results WHERE seat = 0 AND agent LIKE 'mine%'"
    assert terminal.sql(first) == [("win",)]  # Ten stones are a win for the first player.
    assert (agents[1].seen, cells["calls"]) == ([], [])
    arena.run(arena.Plan(game, [*agents, "greedy"], seed=1, isolation="none"))
    assert played(terminal, 1) == played(terminal, 2)


def test_entering_a_class_leaves_it_reading_the_notebooks_own_variables():
    cells = run_cell(CELL)
    arena.run(arena.Plan(cells["Stones"], [cells["Mine"], "random"], isolation="none"))
    assert cells["Mine"].choose.__globals__ is cells


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Take(1))", "Take(2))"),
        ("if n <= stones)", "if n < stones)"),
        ('"words"}', '"texts"}'),
        ("depth: int = 1", "depth: int = 2"),
        ("RIGHT = 1", "RIGHT = 2"),
    ],
)
def test_a_change_to_a_method_a_helper_or_a_global_makes_a_new_version(old, new):
    assert version(run_cell(CELL)["Mine"]) != version(run_cell(CELL.replace(old, new))["Mine"])


def test_running_a_cell_again_or_changing_what_is_not_used_keeps_the_version():
    again = "\n\n    # A comment.\n" + CELL.replace("self.stones = stones", "self.stones = 7")
    first, second = ([version(each) for each in field(run_cell(code))] for code in (CELL, again))
    assert first == second and len(set(first)) == 3


def test_an_instances_attributes_and_the_files_that_it_names_are_in_its_version(terminal):
    cells = run_cell(CELL + "\n    def reader(turn): return open('book.txt').read()")
    changed = cells["Mine"]()
    changed.bias = {"corner": [1.5]}
    assert version(changed) != version(cells["Mine"]())
    for move in "112":
        terminal.write("book.txt", move)
        arena.run(arena.Plan("connect4", [cells["reader"], "random"], max_plies=5))
    one, same, other = terminal.sql("SELECT fingerprint FROM entrants WHERE name = 'reader'")
    assert one == same != other and forfeits(terminal) == []


def test_a_module_beside_the_notebook_is_copied_with_its_users(terminal, monkeypatch):
    terminal.write("lib/my_rules.py", "LAST = -1\ndef pick(moves): return moves[LAST]")
    terminal.write("late.py", "OFFSET = 0")
    monkeypatch.syspath_prepend(terminal.folder / "lib")
    cells = run_cell("""
        import my_rules
        def last(turn):
            import late
            return my_rules.pick(turn.moves) + late.OFFSET
    """)
    try:
        assert arena.analyse("tictactoe", cells["last"])["move"] == "9"
        cells["my_rules"].pick.__globals__["LAST"] = 0
        assert arena.analyse("tictactoe", cells["last"])["move"] == "1"
    finally:
        del sys.modules["my_rules"]


@pytest.mark.parametrize("isolation", [SANDBOX])
def test_a_library_that_pythonpath_adds_is_imported_and_not_copied(terminal, isolation):
    terminal.write("site-packages/loaded.py", "import threading\nLOCK, LAST = threading.Lock(), -1")
    code = "import arena, loaded\ndef last(turn): return turn.moves[loaded.LAST]\n"
    code += f"arena.run(arena.Plan('rps:rounds=1', [last, last], isolation='{isolation}'), jobs=1)"
    environment = os.environ | {"PYTHONPATH": str(terminal.folder / "site-packages")}
    subprocess.run([sys.executable, "-c", code], env=environment, cwd=terminal.folder, check=True)
    assert terminal.sql("SELECT DISTINCT move FROM moves") == [("S",)]


def test_a_traceback_shows_the_cells_line_and_no_other_line_travels(terminal):
    cells = run_cell("""
        def spy(turn):
            import linecache, sys
            print(*linecache.getlines(sys._getframe().f_code.co_filename))
            return 1 / 0

        SEED = 987654321
    """)
    arena.run(arena.Plan("tictactoe", [cells["spy"], "random"]))
    ((message, traceback, output),) = terminal.sql(
        "SELECT DISTINCT message, traceback, output FROM logs"
    )
    assert message.endswith("line 5)") and "return 1 / 0" in traceback
    assert "def spy" in output and "987654321" not in output


def test_each_study_takes_objects():
    cells = run_cell(NIM + "def one(turn): return 1")
    nim = cells["Nim"]
    assert arena.perft(nim, 2)["nodes"] == 9
    assert arena.solve(nim())["move"] == "3"  # It leaves a multiple of four.
    assert arena.analyse(nim, cells["one"])["move"] == "1"
    assert arena.explain(nim, AlphaBeta(depth=7)).move == "3"
    results = arena.check(nim) + arena.check(cells["one"], game=nim, isolation="none")
    assert {each.subject for each in results} == {"nim", "one in nim"}
    assert not any(each.problem for each in results)


def test_an_installed_class_or_its_instance_is_stored_as_its_text(terminal):
    game = arena.load_game("connect4:rows=5")
    limits = arena.Limits(nodes=20)
    agents = [AlphaBeta, AlphaBeta(depth=2)]
    arena.run(arena.Plan(game, agents, isolation="none", limits=limits, gauntlet=agents[1]))
    ((plan,),) = terminal.sql("SELECT plan FROM tournaments")
    assert json.loads(plan)["gauntlet"] == "alphabeta#2"
    assert terminal.sql("SELECT game FROM tournaments") == [("connect4:rows=5",)]
    assert terminal.rows("verify") == []


def test_resume_and_verify_say_what_they_need_and_take_the_objects_again(terminal):
    cells = run_cell(CELL)
    arena.run(arena.Plan(cells["Stones"], field(cells), isolation="none", seed=1))
    whole = played(terminal, 1)
    for table, key in [(each, "match_id") for each in ("logs", "moves", "results")] + [
        ("matches", "id")
    ]:
        terminal.sql(f"DELETE FROM {table} WHERE {key} > 2")
    terminal.sql("UPDATE tournaments SET status = 'unfinished'")
    assert b"cloudpickle" not in (terminal.folder / "arena.db").read_bytes()
    for command in ("resume", "verify"):
        assert "a Python object, which a database does not hold" in terminal.error(command)
    changed = run_cell(CELL.replace("choice(turn.moves)", "turn.moves[0]"))
    with pytest.raises(arena.ArenaError, match="the code of my_function has changed"):
        arena.resume(plugins=[changed["Stones"], *field(changed)])
    later = run_cell(CELL)
    objects = [*reversed(field(later)), later["Stones"]]
    arena.resume(plugins=objects)
    assert played(terminal, 1) == whole
    assert arena.verify(plugins=objects) == (6, 6, [])


def test_a_ladder_plays_only_the_object_that_has_changed(terminal, caplog):
    for last in (-1, -1, 0):
        cells = run_cell(
            f"def a(turn): return turn.moves[0]\ndef b(turn): return turn.moves[{last}]"
        )
        agents = [cells["a"], cells["b"], "random"]
        arena.run(arena.Plan("tictactoe", agents, ladder=True, name="cells", isolation="none"))
    assert terminal.sql("SELECT count(*) FROM matches GROUP BY tournament_id") == [(6,), (4,)]
    assert "leaves" not in caplog.text


def test_a_class_among_the_plugins_takes_options_by_its_name(terminal):
    cells = run_cell(CELL)
    agents, plugins = ["mine:depth=4", "random"], [cells["Mine"], cells["Stones"]]
    arena.run(arena.Plan("stones", agents, plugins=plugins, isolation="none"))
    assert outputs(terminal, "mine:depth=4") == {"depth 4 after 0 4"}


@pytest.mark.parametrize(
    ("code", "complaint"),
    [
        ("it = 7", "7 is no agent"),
        ("it = dict", "is no agent"),
        ("def it(board, depth): pass", "it can't be called with a turn alone"),
        ("class it(arena.Agent): pass", "it is unfinished; define choose"),
        (
            "class it(arena.Agent):\n def __init__(self, n): pass\n def choose(self, turn): pass",
            "it needs n; enter an instance",
        ),
        ("import threading\nLOCK = threading.Lock()\ndef it(turn): LOCK", "because of LOCK"),
    ],
)
def test_what_cannot_be_entered_is_refused_with_the_cause(code, complaint):
    given = run_cell(f"import arena\n{code}")["it"]
    with pytest.raises(arena.UsageError, match=complaint):
        arena.run(arena.Plan("tictactoe", [given, "random"]))


def test_a_lambda_and_a_partial_have_names_too(terminal):
    def nth(turn, index):
        return turn.moves[index]

    agents = [lambda turn: turn.moves[0], partial(nth, index=-1)]
    arena.run(arena.Plan("tictactoe", agents, isolation="none"))
    assert terminal.sql("SELECT agent FROM entrants ORDER BY id") == [("lambda",), ("nth",)]
    assert forfeits(terminal) == []


def test_a_query_asks_for_an_objects_label_and_a_file_says_what_it_lacks(terminal, caplog):
    first = run_cell("def first(turn): return turn.moves[0]")["first"]
    database = arena.Database(terminal.folder / "arena.db")
    arena.run(arena.Plan("tictactoe", [first, "random"], isolation="none"), db=database.path)
    for query in (
        partial(database.history, agent=first),
        partial(database.standings, anchor=first),
    ):
        with pytest.raises(arena.UsageError, match=r"takes a label.*'first'"):
            query()
    database.config()
    assert "can only name these Python objects: first" in caplog.text
