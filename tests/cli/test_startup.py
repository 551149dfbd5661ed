"""What only a fresh `arena` process shows."""

import pytest


def test_help_imports_nothing_heavy(terminal):
    imports = terminal.start("--help", env={"PYTHONPROFILEIMPORTTIME": "1"}).communicate()[1]
    assert "click" in imports
    heavy = "sqlalchemy", "alembic", "numba", "numpy", "arena.tournament.plan"
    assert not [name for name in heavy if name in imports]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("sta", {"standings", "stats"}),
        ("run conn", {"connect4"}),
        ("run chess alp", {"alphabeta"}),
        ("run chess --gauntlet alp", {"alphabeta"}),
        ("history --game conn", {"connect4"}),
        ("history --agent alp", {"alphabeta"}),
    ],
)
def test_the_shell_completes_commands_games_and_agents(terminal, line, expected):
    words = {"COMP_WORDS": f"arena {line}", "COMP_CWORD": str(len(line.split()))}
    offered = terminal.start(env={"_ARENA_COMPLETE": "bash_complete", **words}).communicate()[0]
    assert {each.partition(",")[2] for each in offered.split()} == expected


def test_the_shell_completes_the_file_to_check(terminal):
    words = {"COMP_WORDS": "arena check my", "COMP_CWORD": "2"}
    offered = terminal.start(env={"_ARENA_COMPLETE": "bash_complete", **words}).communicate()[0]
    assert offered.split() == ["file,my"]
