import pytest

from arena.discovery.catalog import Catalog
from arena.discovery.version import installed_files
from tests.submissions import NIM, agent, hand_in


def errors(terminal):
    return {row["name"]: row["error"] for row in terminal.rows("plugins", "--plugins", "class")}


def test_a_plugin_that_fails_is_reported_with_its_cause_and_the_rest_work(terminal):
    hook = "import arena\n{}\ndef {}(): return {}"
    hand_in(terminal, "sound")
    hand_in(terminal, "imports", before="import nowhere")
    terminal.write("class/unmarked.py", hook.format("", "arena_agents", "[]"))
    terminal.write("class/misspelt.py", hook.format("@arena.hookimpl", "arena_agent", "[]"))
    terminal.write("class/raises.py", hook.format("@arena.hookimpl", "arena_games", "1 / 0"))
    terminal.write("class/wrong.py", hook.format("@arena.hookimpl", "arena_games", "[int]"))
    terminal.write("class/typo.py", agent("typo").replace("def choose", "def chose"))
    terminal.write("class/named.py", agent("a\x1b[2Jb"))
    found = errors(terminal)
    assert found["sound"] is found["games"] is None
    assert "No module named 'nowhere' (imports.py, line 3)" in found["imports"]
    assert "put @arena.hookimpl above it" in found["unmarked"]
    assert "did you mean 'arena_agents'?" in found["misspelt"]
    assert "ZeroDivisionError" in found["raises"]
    assert "return subclasses of Game" in found["wrong"]
    assert "define choose" in found["typo"]
    assert "can't be a name" in found["named"]


def test_where_names_clash_the_plugin_picks_one_and_an_installed_name_is_never_shadowed(terminal):
    terminal.write("class/ann.py", agent("mine", "return turn.moves[0]"))
    terminal.write("class/bob.py", agent("mine", "return turn.moves[-1]"))
    terminal.write("class/random.py", agent("random", "return 'shadowed'"))
    words = ["analyse", "tictactoe", "--plugins", "class"]
    assert "write ann/mine or bob/mine" in terminal.error(*words, "mine")
    assert terminal.rows(*words, "bob/mine")[0]["move"] == "9"
    assert terminal.rows(*words, "random")[0]["move"] in "123456789"
    terminal("run", "tictactoe", "--all", "--plugins", "class", "--isolation", "none")
    entered = terminal.sql("SELECT agent FROM entrants")
    assert entered == [("ann/mine",), ("bob/mine",), ("random/random",)]
    assert {row["plugin"] for row in terminal.rows("standings")} == {"ann", "bob", "random"}


def test_nothing_is_loaded_from_the_working_folder_unasked(terminal):
    for name in ("mine", "click", "pluggy", "random"):
        terminal.write(f"{name}.py", "open('loaded', 'w')")
    run = terminal.start("run", "tictactoe", "random", "greedy")
    run.communicate()
    assert run.returncode == 0
    assert not (terminal.folder / "loaded").exists()


def test_a_subclass_with_one_method_is_a_new_agent_with_its_bases_options(terminal):
    source = """
        from arena_agents import AlphaBeta
        class Corner(AlphaBeta):
            def evaluate(self, state, seat):
                return 20 if self.game.board(state)[2][0] == "xo"[seat] else 0
    """
    terminal.write("my agent.v2.py", source)
    [row] = terminal.rows("analyse", "tictactoe", "corner:depth=1", "--plugins", "my agent.v2.py")
    assert (row["move"], row["nodes"]) == ("7", 10)


def test_an_unpacked_archive_is_found_a_level_down(terminal):
    terminal.write("class/ann/hand-in/agent.py", agent("ann", before="import helper"))
    terminal.write("class/ann/hand-in/helper.py", "")
    terminal.write("class/ann/__MACOSX/._agent.py", "class \0(")
    assert terminal.rows("agents", "--plugins", "class")[-1]["name"] == "ann"


def test_a_hidden_game_without_a_view_is_refused(terminal):
    terminal.write("nim.py", f"{NIM}    hidden = True\n")
    assert "define view" in terminal.error("run", "nim", "random", "random", "--plugins", "nim.py")


def test_all_accounts_for_every_file_that_was_handed_in(terminal):
    hand_in(terminal, "notepad").write_text(agent("notepad"), encoding="utf-16")
    for name in ("zoe.zip", "wes.ipynb", "xia.py.txt", "gus/agent.py", "gus/old.py"):
        terminal.write(f"class/{name}", agent("gus"))
    warnings = terminal("run", "tictactoe", "random", "--all", "--plugins", "class").stderr
    assert terminal.sql("SELECT agent FROM entrants") == [("random",), ("notepad",)]
    assert all(f"{name} is left out" in warnings for name in ("zoe.zip", "wes.ipynb", "xia.py.txt"))
    assert "Submission in agent.py and Submission in old.py" in warnings


def test_a_file_that_was_not_loaded_is_pointed_out(terminal):
    terminal.write("mine.py", agent("mine"))
    assert "add --plugins mine.py" in terminal.error("run", "tictactoe", "mine", "random")


def test_an_installed_games_fingerprint_covers_its_kernel_and_no_other_game():
    files = installed_files(Catalog().spec("game", "chess"))
    assert ("chess", "evaluation.py") in {file.parts[-2:] for file in files}
    assert "othello" not in {file.parent.name for file in files}


@pytest.mark.parametrize("given", ["homework", "homework.py"])
def test_a_loaded_files_name_leads_to_the_name_of_its_agent(terminal, given):
    source = "import arena\nclass Clever(arena.Agent):\n    def choose(self, turn): pass"
    terminal.write("homework.py", source)
    error = terminal.error("run", "tictactoe", given, "random", "--plugins", "homework.py")
    assert "clever" in error and "--plugins" not in error


def test_a_run_warns_of_a_misspelt_evaluation(terminal):
    source = "from arena_agents import Greedy\nclass Mine(Greedy):\n    def evalute(*_): return 0"
    terminal.write("mine.py", source)
    warned = terminal("run", "tictactoe", "mine", "random", "--plugins", "mine.py").stderr
    assert warned.count("in mine, evalute is never called; did you mean evaluate?") == 1


@pytest.mark.parametrize(
    ("base", "methods", "meant"),
    [
        ("arena_agents.PVS", ["evaluate_position"], "evaluate or evaluate_board"),
        ("arena_agents.PVS", ["evaluate_position", "evaluate_board"], None),
        ("arena.BoardGame", ["initial_board", "legal_moves", "final_score"], "final_payoff"),
    ],
)
def test_a_method_under_another_name_is_warned_of(terminal, base, methods, meant):
    body = "".join(f"    def {name}(*_): return 0\n" for name in [*methods, "make_move"])
    terminal.write("mine.py", f"import arena, arena_agents\nclass Mine({base}):\n{body}")
    warned = terminal("run", "tictactoe", "greedy", "random", "--plugins", "mine.py").stderr
    assert f"did you mean {meant}?" in warned if meant else "never called" not in warned


@pytest.mark.parametrize(
    ("base", "body", "ignored"),
    [
        ("AlphaBeta", "depth = 1", "depth=1"),
        ("PVS", "quiescence = False", "quiescence=False"),
        ("MCTS", "exploration = 0.5", "exploration=0.5"),
        ("AlphaBeta", "ordering = False", None),
        ("AlphaBeta", "depth = 1\n    def __init__(self): pass", None),
        ("PVS", "history = 3\n    def evaluate(self, *_): return self.history", None),
    ],
)
def test_an_option_set_as_a_class_attribute_is_warned_of(terminal, base, body, ignored):
    terminal.write("mine.py", f"import arena_agents\nclass Mine(arena_agents.{base}):\n    {body}")
    warned = terminal("agents", "--plugins", "mine.py").stderr
    assert f"pass {ignored} to super()" in warned if ignored else not warned


def test_a_bundled_name_that_a_drop_in_also_has_is_warned_of(terminal):
    terminal.write("mine.py", agent("greedy"))
    words = ["run", "tictactoe", "--plugins", "mine.py", "--isolation", "none"]
    warned = terminal(*words, "greedy", "greedy:compiled=false").stderr
    assert warned.count("greedy is the installed agent; for your own, write mine/greedy") == 1
    assert "installed" not in terminal(*words, "mine/greedy", "agents/greedy").stderr


@pytest.mark.parametrize(
    ("words", "way_out"),
    [
        ("random alphabeta depth=3", "NAME:KEY=VALUE"),
        ("random,greedy", "with spaces"),
        ("random bot --plugins plain.py", "loaded no subclass of arena.Agent"),
        ("own bot --plugins one.py two.py", "loaded own, and each further file needs"),
    ],
)
def test_a_slip_in_naming_agents_is_told_its_way_out(terminal, words, way_out):
    terminal.write("plain.py", "class Bot: pass")
    terminal.write("one.py", agent("own"))
    assert way_out in terminal.error("run", "tictactoe", *words.split())
