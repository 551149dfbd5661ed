"""From made-up downloads of each platform to sheets and pages."""

import csv
import io
import json
import re
import shutil
import tarfile
import zipfile
from pathlib import Path

import pytest

from arena import UsageError
from arena.course.grading.records import Grade, Grading, Mark
from arena.course.sheets import Sheet
from tests.course import searches
from tests.terminal import Terminal

EXAMPLE = Path(__file__).parents[2] / "plugins" / "examples" / "course"
RUBRIC = """
game = "tictactoe"
depth = 3
criteria = [
    { kind = "no_forfeit", points = 20 },
    { kind = "beats", opponent = "random", score = 0.5, rounds = 2, points = 40 },
    { kind = "solves", positions = "wins.txt", points = 20 },
    { kind = "implements", algorithm = "alphabeta", points = 20 },
]
"""
OWN_SIGNATURE = "import noughts\ndef minimax(board): return noughts.actions(board)[0]\n"


def agent(body, name="Mine"):
    return (
        f"import arena\nclass {name}(arena.Agent):\n    def choose(self, turn):\n        {body}\n"
    )


def zipped(files):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, contents in files.items():
            archive.writestr(name, contents)
    return buffer.getvalue()


def collect(terminal, files, *flags):
    (terminal.folder / "in.zip").write_bytes(zipped(files))
    rows = terminal.rows("collect", "in.zip", "--into", "class", *flags)
    return {row["student"]: row for row in rows}


FIRST, STARTER = agent("return turn.moves[0]"), agent("return turn.rng.choice(turn.moves)")
CELLS = ["!pip install torch\nimport torch", agent("return turn.moves[1 % len(turn.moves)]"), "1/0"]
NOTEBOOK = json.dumps({"cells": [{"cell_type": "code", "source": [each]} for each in CELLS]})
CANVAS = {
    "ames_101_1_agent.py": "broken(",
    "ames_101_2_agent-2.py": searches.TEXTBOOK + agent("return 0", "RandomOpponent"),
    "ames_101_3_train.py": "import missing\n" + FIRST,
    "boyd_LATE_102_4_hw.zip": zipped({"a/b/c/Agent.PY": FIRST, "__MACOSX/._a": "\0"}),
    "cruz_103_5_agent.py.txt": "# Mine!\n" + FIRST.replace(" turn", " t").replace("Mine", "Ours"),
    "diaz_104_6_work.ipynb": NOTEBOOK,
    "egan_105_7_agent.py": STARTER + "# To do.\n",
    "ford_106_text.html": "<p>Sorry</p>",
    "gray_107_8_x.zip": zipped({"../agent.py": FIRST}),
    "hale_108_9_agent (1).py": agent("print('<b>hale was here'); return 1 / 0"),
    "ives_109_10_agent.py": "import missing\n" + FIRST,
}


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    terminal = Terminal(tmp_path_factory.mktemp("course"))
    terminal.write("starter/agent.py", STARTER)
    terminal.write("rubric.toml", RUBRIC)
    terminal.write("wins.txt", "xx.oo....\n...xx.oo. bm 6\n")
    terminal.collected = collect(terminal, CANVAS, "--starter", "starter")
    rows = terminal.rows("grade", "rubric.toml", "--plugins", "class", "--seed", 1)
    terminal.graded = {row["student"]: row for row in rows}
    return terminal


def test_each_student_of_a_canvas_download_enters_once_or_is_told_why_not(course):
    rows = course.collected
    assert {name: row["status"].split(":")[0][:16] for name, row in rows.items()} == {
        **dict.fromkeys(["ames", "boyd", "cruz", "diaz", "hale"], "ok"),
        "egan": "only the starter",
        "ford": "no file was hand",
        "gray": "refused",
        "ives": "failed to load",
    }
    assert [name for name, row in rows.items() if row["late"]] == ["boyd"]
    copies = {name: row["same_as"] for name, row in rows.items() if row["same_as"]}
    assert copies["boyd"] == ["cruz", "ives"] and "ames" not in copies and "egan" not in copies
    assert "took class Student, not RandomOpponent" in rows["ames"]["notes"]


def test_every_student_has_points_by_the_stated_rule(course):
    points = {name: row["points"] for name, row in course.graded.items()}
    assert (points["ames"], points["hale"], points["egan"], points["ives"]) == (100, 0, 0, 0)
    assert len(points) == 9 and points["boyd"] == points["cruz"]
    assert (course.graded["boyd"]["solves"], course.graded["boyd"]["implements"]) == (10, 0)


def test_the_sheet_is_filled_and_only_a_changed_student_plays_again(course):
    roster = 'Student;ID;Section;HW (7)\n Points Possible;;;100\n"Ames, Zoë";101;A;\nNew;999;A;5\n'
    (course.folder / "in.csv").write_bytes(roster.encode("cp1252"))
    words = "grade", "rubric.toml", "--plugins", "class", "--seed", 1, "--for", "canvas"
    collect(course, {"diaz_104_6_a.py": agent("return turn.moves[-1]")}, "--starter", "starter")
    warned = course(*words, "--roster", "in.csv", "--output", "out.csv").stderr
    assert "no submission: New" in warned and "not on the roster: boyd" in warned
    rows = list(csv.reader((course.folder / "out.csv").read_text("utf-8").splitlines()))
    assert rows[2:] == [["Ames, Zoë", "101", "A", "100"], ["New", "999", "A", "5"]]
    assert course.sql("SELECT count(*) FROM matches GROUP BY tournament_id") == [(20,), (4,)]
    assert (course.folder / "class/.earlier/diaz/1/work.ipynb").exists()


def test_a_page_holds_one_student_and_the_board_none(course, browser):
    course("feedback", "--into", "pages")
    course("report", "--anonymous", "--output", "board.html")
    names = re.compile(rf"\b({'|'.join(course.graded.keys() - {'gray'})})\b")
    board = (course.folder / "board.html").read_text("utf-8")
    assert names.findall(board) == []
    for page in (course.folder / "pages").iterdir():
        assert set(names.findall(page.read_text("utf-8"))) <= {page.stem}
    browser.open(course.folder / "pages" / "hale.html")
    assert browser.texts("#alias")[0] in board
    assert "<b>hale was here" in browser.texts("pre")
    browser.driver.switch_to.frame(0)
    assert browser.find("#board svg")
    browser.driver.switch_to.default_content()


METADATA = "submission_5:\n  :submitters:\n  - :name: O'Neil, 李\n    :sid: '007'\n"


@pytest.mark.parametrize(
    ("files", "student", "id_"),
    [
        ({"Zoë O'Neil_7_assignsubmission_file_/a/agent.py": FIRST}, "Zoë O'Neil", "7"),
        ({"李 明_8_assignsubmission_file_my_agent.py": FIRST}, "李 明", "8"),
        (
            {"x/submission_5/a.py": FIRST, "x/submission_metadata.yml": METADATA},
            "O'Neil, 李",
            "007",
        ),
        (
            {"hw-submissions/hw-ann/agent.py": FIRST, "hw-submissions/hw-ann/.git/x": ""},
            "ann",
            "ann",
        ),
    ],
)
def test_the_other_platforms_downloads(terminal, files, student, id_):
    rows = collect(terminal, files)
    assert [(name, row["id"], row["status"]) for name, row in rows.items()] == [
        (student, id_, "ok")
    ]


@pytest.mark.parametrize(
    ("name", "contents"),
    [("agent.py.txt", FIRST), ("agent.PY", FIRST), ("agent.ipynb", NOTEBOOK)],
    ids=["text", "capitals", "notebook"],
)
def test_work_that_comes_to_the_name_of_the_unchanged_starter_enters(terminal, name, contents):
    terminal.write("starter/agent.py", STARTER)
    files = {"hw-submissions/hw-ann/agent.py": STARTER, f"hw-submissions/hw-ann/{name}": contents}
    row = collect(terminal, files, "--starter", "starter", "--entry", "agent.py")["ann"]
    assert row["status"] == "ok" and "took agent_2.py, not agent.py" in row["notes"]


def test_a_tar_is_opened_whatever_its_compression_and_though_it_holds_a_zip(terminal):
    terminal.write("work/agent.py", FIRST)
    (terminal.folder / "work/weights.npz").write_bytes(zipped({"weights.npy": ""}))
    files = {}
    for kind in ("", "gz", "bz2", "xz"):
        with tarfile.open(fileobj=(buffer := io.BytesIO()), mode=f"w:{kind}") as archive:
            archive.add(terminal.folder / "work", "work")
        files[f"s{kind}.tar.{kind}".rstrip(".")] = buffer.getvalue()
    files["broken.tar.xz"] = files["sxz.tar.xz"][:-60] + bytes(60)
    statuses = {name: row["status"][:7] for name, row in collect(terminal, files).items()}
    assert statuses == {"broken": "refused"} | dict.fromkeys(["s", "sgz", "sbz2", "sxz"], "ok")


def test_a_namesake_is_named_with_an_id(terminal):
    rows = collect(terminal, {"ann_1_1_a.py": FIRST, "ann_2_2_a.py": STARTER, "bo_3_3_a.py": FIRST})
    assert rows["bo"]["same_as"] == ["ann (1)"]


def graded(*grades):
    return Grading("hw", "tictactoe", 10, None, [], [], list(grades))


def grade(id_, points, error=None):
    return Grade("Ann", id_, None, "ann", error, None, [Mark("beats", points, 10, "")], [], [])


@pytest.fixture
def moodle(tmp_path):
    (path := tmp_path / "in.csv").write_text(
        "Identifier,Full name,Grade,Feedback comments\n"
        "Participant 1,Ann,2,Points: beats: 2 of 10.\n"
        "Participant 2,Ann,,See me\n"
        "Participant 3,Ann,,\n"
        "Participant 4,Ann,,\n"
    )
    return Sheet(path, "moodle", None, "hw")


def test_moodles_comment_follows_the_grade_unless_it_is_the_instructors(moodle):
    grades = grade("1", 9), grade("2", 5), grade("3", 0, "SyntaxError"), grade("5", 1)
    filled = moodle.filled(graded(*grades))
    assert [row[2:] for row in csv.reader(filled.text.splitlines()[1:4])] == [
        ["9", "Points: beats: 9 of 10."],
        ["5", "See me"],
        ["0", "No agent was loaded: SyntaxError"],
    ]
    assert (filled.only_graded, filled.only_listed) == (["Ann (5)"], ["Ann (4)"])


def test_a_sheet_with_none_of_the_students_is_refused(moodle):
    with pytest.raises(UsageError, match="nobody who was graded"):
        moodle.filled(graded(grade("77", 9)))


def test_moodles_gradebook_is_refused_with_the_name_of_the_right_sheet(tmp_path):
    (path := tmp_path / "in.csv").write_text("First name,Last name,ID number,Course total (Real)\n")
    with pytest.raises(UsageError, match="the assignment's grading worksheet"):
        Sheet(path, "moodle", None, "hw")


@pytest.mark.parametrize(
    ("student", "id_", "row"),
    [
        ("Bo Li", "302", "71"),  # The school's id of one is Canvas's id of another.
        ("wucy", "302", "302"),
        ("Ann Lee", "s2", "73"),
        ("Annie Lee", "S1", "72"),
        ("Bo Li", "x9", "71"),
    ],
)
def test_the_schools_id_from_gradescope_finds_its_student_in_canvas(tmp_path, student, id_, row):
    (path := tmp_path / "in.csv").write_text(
        'Student,ID,SIS User ID,HW (7)\n"Li, Bo",71,302,\n"Wu, Cy",302,303,\n'
        '"Lee, Ann",72,s1,\n"Lee, Ann",73,s2,\n'
    )
    grading = graded(grade(id_, 9)._replace(student=student))
    lines = Sheet(path, "canvas", None, "hw").filled(grading).text.splitlines()
    assert [cells[1] for cells in csv.reader(lines) if cells[3] == "9"] == [row]


def test_a_class_that_is_graded_as_one_student_gets_a_warning(terminal):
    collect(terminal, {"ann.py": OWN_SIGNATURE, "bob.py": OWN_SIGNATURE})
    done = terminal("grade", EXAMPLE / "rubric.toml", "--plugins", "class", "--for", "gradescope")
    assert "class holds a class, and --for gradescope grades it as one student" in done.stderr


def test_the_example_grades_a_file_in_the_courses_signature_for_gradescope(terminal):
    terminal.write("submission/src/game.py", OWN_SIGNATURE)
    terminal.write("submission/scratch.py", "import missing")
    terminal("grade", EXAMPLE / "rubric.toml", "--plugins", "submission", "--for", "gradescope")
    results = json.loads((terminal.folder / "results.json").read_text())
    assert results["tests"][0]["score"] == 40 < results["score"]


@pytest.mark.parametrize("isolation", ["process", "sandbox"])
def test_the_library_is_importable_and_is_part_of_a_version(terminal, isolation):
    if isolation == "sandbox" and not shutil.which("bwrap"):
        pytest.skip("there is no bubblewrap")
    shutil.copytree(EXAMPLE, terminal.folder / "course")
    terminal.write("class/ann.py", OWN_SIGNATURE)
    words = "ladder", "tictactoe", "random", "--name", "l", "--isolation", isolation
    interface = "--library", "course/library", "--adapter", "course/adapter.py"
    terminal(*words, "--plugins", "class", *interface)
    terminal.write("course/library/noughts.py", "def actions(board): return [(9, 9)]")
    terminal(*words)
    forfeits = terminal.sql("SELECT forfeit FROM results WHERE agent = 'ann' ORDER BY match_id")
    assert forfeits == [(None,)] * 2 + [("illegal",)] * 2


def test_a_forbidden_import_fails_a_submission(terminal):
    terminal.write("class/lazy.py", "from arena_agents import PVS\nclass Lazy(PVS): pass")
    terminal.write("class/late.py", agent("import arena_agents"))
    terminal.write("class/spars.py", FIRST + "if __name__ == '__main__':\n    import arena_agents")
    rows = terminal.rows("plugins", "--plugins", "class", "--forbid", "arena_agents")
    assert [row["name"] for row in rows if "forbidden" in (row["error"] or "")] == ["late", "lazy"]


def test_a_constructor_that_needs_an_argument_does_not_enter_and_is_told_which(terminal):
    source = FIRST + "    def __init__(self, colour, depth=3): pass\n"
    status = collect(terminal, {"kim_1_1_agent.py": source})["kim"]["status"]
    assert status.endswith("no default for colour")
    terminal.write("rubric.toml", RUBRIC)
    terminal.write("wins.txt", "xx.oo....\n")
    (row,) = terminal.rows("grade", "rubric.toml", "--plugins", "class")
    assert row["points"] == 0 and "colour" in row["status"]


def test_on_a_phone_a_reason_has_the_width_of_the_page(course, browser):
    course("feedback", "--into", "pages")
    browser.open(course.folder / "pages" / "boyd.html", width=360)
    assert browser.run("return document.documentElement.scrollWidth") == 360
    assert browser.find("tbody td:last-child").size["width"] > 300


def test_a_forfeit_against_an_opponent_who_has_left_the_rubric_no_longer_counts(terminal):
    crashes_against_lowest = "return 1 / 0 if turn.state == 'x........' else turn.moves[0]"
    terminal.write("class/ann.py", agent(crashes_against_lowest))
    terminal.write("lowest.py", agent("return turn.moves[0]", "Lowest"))
    terminal.write("highest.py", agent("return turn.moves[-1]", "Highest"))
    points = []
    for opponent in ("lowest", "highest"):
        rubric = f"""
            game = "tictactoe"
            opening_plies = 0
            plugins = ["lowest.py", "highest.py"]
            criteria = [
                {{ kind = "no_forfeit", points = 10 }},
                {{ kind = "beats", opponent = "{opponent}", score = 0.5, rounds = 1, points = 1 }},
            ]
        """
        [row] = terminal.rows("grade", terminal.write("rubric.toml", rubric), "--plugins", "class")
        points.append(row["no_forfeit"])
    assert points == [0, 10]


def test_a_position_that_took_too_long_to_solve_is_tried_again(terminal, monkeypatch):
    terminal.write("class/ann.py", agent("return 3"))
    terminal.write("wins.txt", "xx.oo....")
    criteria = 'criteria = [{ kind = "solves", positions = "wins.txt", points = 5 }]'
    words = "grade", terminal.write("rubric.toml", f'game = "tictactoe"\n{criteria}')
    with monkeypatch.context() as patch:
        patch.setattr("arena_agents.Solver.choose", lambda _, turn: turn.moves[0])
        assert "not solved" in terminal.error(*words, "--plugins", "class")
    assert terminal.rows(*words, "--plugins", "class")[0]["points"] == 5


def test_an_agent_that_learns_is_graded_again_only_when_its_file_is_replaced(terminal):
    learns = "q = open('q.txt').read(); open('q.txt', 'w').write(q + 'x'); return turn.moves[0]"
    terminal.write("class/ann/agent.py", agent(learns))
    terminal.write("wins.txt", "xx.oo....")
    rubric = """
        game = "tictactoe"
        criteria = [
            { kind = "beats", opponent = "random", rounds = 1, points = 5 },
            { kind = "solves", positions = "wins.txt", points = 5 },
        ]
    """
    words = "grade", terminal.write("rubric.toml", rubric), "--plugins", "class", "--seed", 1
    for handed_in in ("old", "new"):
        learnt = terminal.write("class/ann/q.txt", handed_in)
        terminal(*words)
        after_grading = learnt.read_text()
        terminal(*words)
        assert handed_in != after_grading == learnt.read_text()


@pytest.mark.parametrize(("entry", "is_warned_of"), [("agnet.py", True), ("Agent.py", False)])
def test_an_entry_that_nobody_handed_in_is_warned_of(terminal, entry, is_warned_of):
    terminal.write("download/ann/agent.py", FIRST)
    warnings = terminal("collect", "download", "--into", "class", "--entry", entry).stderr
    assert (f"nobody handed in {entry}" in warnings) == is_warned_of
