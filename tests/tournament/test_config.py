import json
import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st

import arena
from arena.cli import tournaments
from arena.tournament.config.writing import config_text
from tests.submissions import hand_in, played

CUP = """\
game = "tictactoe"
rounds = 2
seed = 7
move_time = 5.5
isolation = "none"
agents = [
    "random",
    { agent = "alphabeta:depth=2", name = "Zoë", nodes = 50 },
]
"""


def planned(terminal, *words):
    return terminal.rows("run", "--dry-run", *words)[0]


def test_a_file_plays_what_its_flags_would(terminal):
    hand_in(terminal, "mine")
    text = """
        game = "tictactoe"
        agents = ["random"]
        all = true
        plugins = "../class"
        openings = "book.txt"
        rounds = 2
        seed = 3
        jobs = 1
        db = "../arena.db"
        format = "json"
    """
    terminal.write("term/cup.toml", text)
    terminal.write("term/book.txt", "5 1\nx...o....  # A position.\n")
    by_file = json.loads(terminal("run", "--config", "term/cup.toml").stdout)
    flags = ["--plugins", "class", "--openings", "term/book.txt", "--rounds", 2, "--seed", 3]
    assert terminal.rows("run", "tictactoe", "random", "--all", *flags) == by_file
    assert played(terminal, 1) == played(terminal, 2)
    starts = terminal.sql("SELECT DISTINCT round, position, opening_plies FROM matches ORDER BY 1")
    assert starts == [(1, None, 2), (2, "x...o....", 0)]


def test_a_file_has_a_key_for_every_flag(terminal):
    flags = {p.opts[0].removeprefix("--") for p in tournaments.run.params} - {"config", "dry-run"}
    for flag in flags:
        terminal.write("cup.toml", f"{flag} = 1979-05-27")
        assert 'can\'t be "1979-05-27"' in terminal.error("run", "--config", "cup.toml")


def test_flags_override_the_file_and_a_dry_run_writes_nothing(terminal):
    terminal.write("cup.toml", f'openings = ["5"]\n{CUP}')
    plan = planned(terminal, "--config", "cup.toml", "--rounds", 5, "--opening-plies", 2)
    assert (plan["matches"], plan["seed"], plan["opening_plies"]) == (10, 7, 2)
    assert "openings" not in plan
    other = planned(terminal, "--config", "cup.toml", "tictactoe", "greedy", "random", "random")
    assert other["matches"] == 12
    assert terminal("run", "--config", "cup.toml", "--dry-run").stdout.startswith("# 4 matches")
    assert "cup.toml" not in terminal.error("run", "--config", "cup.toml", "--rounds", 0)
    assert [path.name for path in terminal.folder.iterdir()] == ["cup.toml"]


@pytest.mark.parametrize(
    "command",
    [
        "run tictactoe random random greedy --gauntlet greedy --rounds 2 --openings book.txt",
        "sprt tictactoe random random --max-pairs 3 --model logistic --opening-plies 1",
    ],
)
def test_a_stored_tournament_prints_as_a_file_that_plays_it_again(terminal, command):
    book = terminal.write("book.txt", "5\n1 2\n")
    terminal(*command.split(), "--isolation", "none", "--jobs", 1)
    book.unlink()
    terminal.write("again.toml", arena.Database(terminal.folder / "arena.db").config())
    terminal("run", "--config", "again.toml", "--jobs", 1)
    assert played(terminal, 1) == played(terminal, 2)
    assert terminal("config", 1).stdout == terminal("config", 2).stdout


@pytest.mark.parametrize(
    "saved",
    [
        CUP.encode("utf-8-sig"),
        CUP.replace("\n", "\r\n").encode("utf-16"),
        CUP.encode("cp1252"),
        CUP.replace("\n", "  # A remark.\n\n   ").encode(),
        CUP.replace("move_time", "Move-Time").replace("agent =", "AGENT =").encode(),
        CUP.replace('"tictactoe"', '" TicTacToe "').replace("none", "None").encode(),
        CUP.replace("alphabeta:depth=2", "AlphaBeta: Depth = 2").encode(),
    ],
)
def test_a_file_as_people_save_it_gives_the_same_plan(terminal, saved):
    terminal.write("clean.toml", CUP)
    (terminal.folder / "cup.toml").write_bytes(saved)
    assert planned(terminal, "--config", "cup.toml") == planned(terminal, "--config", "clean.toml")


@pytest.mark.parametrize(
    ("right", "wrong", "line", "way_out"),
    [
        ("rounds", "runds", 2, "did you mean 'rounds'?"),
        ("nodes", "node", 8, "did you mean 'nodes'?"),
        ("nodes", "seed", 8, "move it to the top"),
        ("nodes", "exploration", 8, 'as agent = "NAME:KEY=VALUE"'),
        ("nodes", "options", 8, 'as agent = "NAME:KEY=VALUE"'),
        ("seed", "elo1", 3, "put it in a table [sprt]"),
        ("seed", "pairs", 3, "put it in a table [tune]"),
        ("= 2\n", '= "2"\n', 2, "write rounds = 2"),
        ("= 2\n", "= true\n", 2, "write rounds = 10"),
        ("= 2\n", "= 0\n", 2, "a whole number from 1"),
        ("= 50", "= 0.5", 8, "write nodes = 10000"),
        ("seed = 7", "move-time = 1", 4, "set twice"),
        ("seed = 7", "rounds = 1", 3, "set each key once"),
        ('"none"', '"nome"', 5, "did you mean 'none'?"),
        ('"tictactoe"', "tictactoe", 1, 'write game = "tictactoe"'),
        ('"tictactoe"', "\u201ctictactoe\u201d", 1, "straight quotes"),
        ("tictactoe", "tictacto", 1, "did you mean 'tictactoe'?"),
        ('"random"', '"randon"', 7, "did you mean 'random'?"),
        ('"random"', "7", 7, "names no agent"),
        ("depth=2", "dept=2", 8, "did you mean 'depth'?"),
        ("seed = 7", 'openings = [\n"5",\n"5 5"]', 5, "5"),
        ("seed = 7", 'openings = ["1 4 2 5 3"]', 3, "ends the game"),
        ("seed = 7", 'gauntlet = "randon"', 3, "did you mean 'random'?"),
        ("seed = 7", 'plugins = "C:\\Users"', 3, "write / in a path"),
        ("seed = 7", 'plugins = "nowhere"', 3, "does not exist"),
        ("seed = 7", "sprt.alpha = 2", 3, "alpha can't be 2"),
    ],
)
def test_a_mistake_names_the_file_the_line_and_the_way_out(terminal, right, wrong, line, way_out):
    terminal.write("cup.toml", CUP.replace(right, wrong))
    error = terminal.error("run", "--config", "cup.toml")
    assert error.startswith(f"error: cup.toml, line {line}: ")
    assert way_out in error
    assert not (terminal.folder / "arena.db").exists()


@pytest.mark.parametrize(("opening", "cause"), [("5 5", "'5'"), ("1 4 2 5 3", "ends the game")])
def test_a_bad_opening_names_its_file_and_line(terminal, opening, cause):
    terminal.write("book.txt", f"# Openings\n1 4\n\n{opening}\n")
    error = terminal.error("run", "tictactoe", "random", "random", "--openings", "book.txt")
    assert error.startswith("error: book.txt, line 4: ")
    assert cause in error


NAMES = st.text(st.characters(categories=["L", "P", "S"]), min_size=1, max_size=8)
LIMITS = st.builds(arena.Limits, nodes=st.none() | st.just(9), move_time=st.floats(0.01, 9))


@given(
    st.lists(NAMES | st.builds(arena.Entrant, NAMES, name=NAMES, limits=LIMITS), max_size=3),
    st.integers(-(2**130), 2**130),
    LIMITS,
)
def test_any_plan_survives_being_written_and_read(tmp_path, agents, seed, limits):
    plan = arena.Plan("game", agents, seed=seed, limits=limits, opening_plies=0)
    (path := tmp_path / "cup.toml").write_text(config_text(plan), encoding="utf-8")
    again = arena.read_plan(path)
    assert (again.entrants, again.seed, again.limits) == (plan.entrants, seed, limits)
    assert again.opening_plies == 0


KEYS = st.sampled_from([*tomllib.loads(CUP), "sprt", "openings", "plugins", "memory", "name", "db"])
VALUES = st.sampled_from(
    ['""', '"\\u0000"', "-1", "nan", "1e99", "[]", '[""]', "[[1]]", "{}", "[{}]", "{agent=1}", "["]
)


@given(st.lists(st.tuples(KEYS, VALUES).map(" = ".join) | st.text(max_size=12), max_size=3))
def test_any_file_gives_a_plan_or_one_line_that_names_it(tmp_path, lines):
    (path := tmp_path / "cup.toml").write_text("\n".join(['Game = "g"', *lines]), encoding="utf-8")
    try:
        assert arena.read_plan(path).game == "g"
    except arena.UsageError as error:
        assert "cup.toml" in str(error) and "\n" not in str(error)


def test_an_error_keeps_its_hint_as_a_field(tmp_path):
    (path := tmp_path / "cup.toml").write_text(CUP.replace("rounds", "runds"), encoding="utf-8")
    with pytest.raises(arena.UsageError) as refused:
        arena.read_plan(path)
    assert refused.value.problem == f"{path}, line 2: there is no key 'runds' here"
    assert refused.value.hint == "did you mean 'rounds'?"


def test_another_word_for_the_agents_leads_to_their_key(tmp_path):
    (path := tmp_path / "cup.toml").write_text('game = "pig"\nplayers = []', encoding="utf-8")
    with pytest.raises(arena.UsageError, match="did you mean 'agents'"):
        arena.read_plan(path)
