import math
from pathlib import Path
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

import arena
from arena.discovery.catalog import Catalog
from arena.study.explanation.narration import narrate

# Russell and Norvig's two-ply example: its value is 3, and two leaves are pruned.
EXERCISE = "tree:branching=3,leaves=3/12/8/2/4/6/14/5/2"

STUDENT = """
    import arena_agents

    class Centre(arena_agents.AlphaBeta):
        def evaluate(self, state, seat):
            return 70 * (state[4] == "xo"[seat])
"""


def test_the_exercise_is_drawn_with_its_cutoff_and_its_best_path(terminal):
    assert terminal("explain", EXERCISE, "alphabeta").stdout.splitlines()[3:] == [
        "root *       MAX      3  -∞  +∞",
        "├─ 1 *       MIN      3  -∞  +∞",
        "│  ├─ 1 *    MAX      3  -∞  +∞",
        "│  ├─ 2      MAX     12  -∞   3",
        "│  └─ 3      MAX      8  -∞   3",
        "├─ 2         MIN     ≤2   3  +∞  cutoff: ≤ \N{GREEK SMALL LETTER ALPHA}",
        "│  ├─ 1      MAX      2   3  +∞",
        "│  └╌ pruned moves: 2 3",
        "└─ 3         MIN      2   3  +∞",
        "   ├─ 1      MAX     14   3  +∞",
        "   ├─ 2      MAX      5   3  14",
        "   └─ 3      MAX      2   3   5",
        "",
        "* marks the best path. Values are for MAX, the seat to move.",
        "Value 3, best path 1 1.",
        "11 nodes searched, 2 branches pruned.",
    ]


def test_minimax_prunes_nothing(terminal):
    rows = terminal.rows("explain", EXERCISE, "minimax")
    assert [row["value"] for row in rows if row["ply"] == 2] == [3, 12, 8, 2, 4, 6, 14, 5, 2]
    assert not any(row["pruned"] or row["cutoff"] for row in rows)


@given(st.lists(st.integers(-4, 4), min_size=16, max_size=16), st.integers(1, 31))
def test_every_value_is_the_true_one_or_the_bound_that_it_claims(leaves, limit):
    def true_value(below, ply):
        half = len(below) // 2
        halves = [true_value(part, ply + 1) for part in (below[:half], below[half:]) if half]
        return (min if ply % 2 else max)(halves or below)

    game = f"tree:branching=2,leaves={'/'.join(map(str, leaves))}"
    found = arena.explain(game, "alphabeta", limit=limit)
    under = {}
    for node in (node for node in found.tree if not node.pruned):
        above = under.get(node.parent, leaves * 2)
        half = len(above) // 2
        under[node.id] = above[half:] if node.move == "2" else above[:half]
        error = node.value - true_value(under[node.id], node.ply)
        assert {"exact": error == 0, "lower": error <= 0, "upper": error >= 0}[node.bound]
    assert len(found.tree) <= limit
    assert len(under) + found.omitted == found.nodes


def test_a_cut_tree_says_so_and_counts_the_real_searchs_nodes(terminal):
    words = "tree:branching=6,depth=6", "alphabeta:depth=6"
    (analysed,) = terminal.rows("analyse", *words)
    shown = terminal("explain", *words).stdout
    assert f"{analysed['nodes']:,} nodes searched" in shown
    assert "The tree is cut" in shown
    assert max(map(len, shown.splitlines())) <= 80


def test_the_default_depth_is_drawn_whole():
    found = arena.explain("tictactoe", "minimax")
    assert (found.depth, found.nodes, found.omitted) == (2, 1 + 9 + 9 * 8, 0)


def test_a_students_evaluation_is_traced_from_its_own_process(terminal):
    terminal.write("centre.py", STUDENT)
    rows = terminal.rows("explain", "tictactoe", "centre", "--plugins", "centre.py", "--depth", 6)
    assert [row["move"] for row in rows if row["best"] and row["ply"] == 1] == ["5"]
    assert rows[0]["value"] == 70


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["tictactoe", "random"], "records no trace of its search; explain minimax or alphabeta"),
        (["pig", "greedy"], "not one of MAX and MIN"),
        (["tictactoe"], "name the agent"),
        (["tictactoe", "minimax", "--nodes", 3], "finished no depth"),
        (["tictactoe", "minimax", "--output", "tree.png"], ".svg or .html"),
        (["tictactoe", "minimax", "--limit", 0], "from 1 to 2,000"),
        (["tictactoe", "--compare", "--output", "tree.svg"], "does not go with --compare"),
        (["tictactoe", "random", "--compare"], "no option `depth`"),
    ],
)
def test_what_cant_be_explained_is_refused_with_the_cause(terminal, words, cause):
    assert cause in terminal.error("explain", *words)


def test_a_trace_that_is_no_tree_is_refused(terminal):
    source = """
        import arena

        class Odd(arena.Agent):
            def choose(self, turn):
                turn.trace.enter(None, True)
                turn.trace.leave(0)
                turn.trace.root.value = "high"
                return turn.moves[0]
    """
    terminal.write("odd.py", source)
    words = "explain", "tictactoe", "odd", "--plugins", "odd.py"
    assert "malformed trace" in terminal.error(*words, status=1)


def test_the_comparison_meets_knuth_and_moores_counts(terminal):
    rows = terminal.rows("explain", "tree:branching=4,depth=5,order=worst", "--compare")
    leaves = {(row["agent"], row["depth"]): row["leaves"] for row in rows}
    assert len(rows) == 3 * 5
    for d in range(1, 6):
        assert leaves["minimax", d] == leaves["alphabeta", d] == 4**d
        assert leaves["alphabeta:ordering=true", d] == 4 ** math.ceil(d / 2) + 4 ** (d // 2) - 1
    assert (rows[-1]["b_to_d"], rows[-1]["b_to_half_d"]) == pytest.approx((1024, 32))


def test_a_search_drops_out_of_the_comparison_before_it_grows_too_large(terminal):
    shown = terminal("explain", "tree:depth=9", "--compare", "--depth", 6, "--nodes", 500).stdout
    minimax = [line.split()[1] for line in shown.splitlines()[3:9]]
    assert minimax == ["4", "13", "40", "121", "364", "-"]


def test_the_readmes_picture_is_what_its_command_draws(terminal):
    terminal("explain", EXERCISE, "alphabeta", "--output", "tree.svg")
    picture = Path(__file__).parents[2] / "docs" / "images" / "pruned-tree.svg"
    assert (terminal.folder / "tree.svg").read_text("utf-8") == picture.read_text("utf-8")


def test_a_traces_text_stays_text(terminal):
    source = """
        import arena

        class Marked(arena.Agent):
            def choose(self, turn):
                turn.trace.enter(None, True)
                turn.trace.leave(float("nan"), ["<script>\\x1b[2J\\uffff"])
                return turn.moves[0]
    """
    terminal.write("marked.py", source)
    words = "explain", "tictactoe", "marked", "--plugins", "marked.py"
    assert "<script>\\x1b[2J" in terminal(*words).stdout
    terminal(*words, "--output", "tree.svg")
    texts = list(ElementTree.parse(terminal.folder / "tree.svg").getroot().itertext())
    assert "<script>\\x1b[2J\\uffff" in texts


@given(st.lists(st.integers(-9, 9), min_size=27, max_size=27))
def test_the_told_window_and_cutoffs_are_those_of_the_textbooks_algorithm(leaves):
    expected = []

    def search(below, alpha, beta, sign):
        best, third = -math.inf, len(below) // 3
        for start in range(0, len(below), third) if third else ():
            best = max(best, sign * search(below[start : start + third], alpha, beta, -sign))
            if best >= (beta if sign > 0 else -alpha):
                expected.extend(["cutoff"] * (start < 2 * third))
                break
            window = (max(alpha, best), beta) if sign > 0 else (alpha, min(beta, -best))
            expected.extend([window] * (window != (alpha, beta)))
            alpha, beta = window
        return sign * best if third else below[0]

    search(leaves, -math.inf, math.inf, 1)
    game = f"tree:branching=3,leaves={'/'.join(map(str, leaves))}"
    told, windows = [], {}
    for step in narrate(arena.explain(game, "alphabeta").tree):
        window = tuple(float(edge.replace("∞", "inf")) for edge in (step.alpha, step.beta))
        told += [window] * (windows.get(step.node, window) != window)
        told += ["cutoff"] * (step.action == "prune")
        windows[step.node] = window
    assert told == expected


def test_a_search_that_never_raises_alpha_is_not_said_to(terminal):
    source = """
        import arena

        class Forgetful(arena.Agent):
            def choose(self, turn):
                turn.trace.enter(None, True, -9, 9)
                for move, value in ("1", 5), ("2", 3):
                    turn.trace.enter(move, False, -9, 9)
                    turn.trace.leave(value)
                turn.trace.leave(5)
                return 1
    """
    plugin = terminal.write("forgetful.py", source)
    steps = narrate(arena.explain("tictactoe", "forgetful", plugins=[plugin]).tree)
    assert {step.alpha for step in steps} == {"-9"}


def test_a_page_looks_for_the_plugins_only_once(terminal, monkeypatch):
    catalogs, build = [], Catalog.__init__

    def counting(catalog, *plugins, **named):
        catalogs.append(catalog)
        build(catalog, *plugins, **named)

    monkeypatch.setattr(Catalog, "__init__", counting)
    terminal("explain", "tictactoe", "minimax", "--depth", 1, "--output", "tree.html")
    assert len(catalogs) == 1 and "<svg" in (terminal.folder / "tree.html").read_text("utf-8")
