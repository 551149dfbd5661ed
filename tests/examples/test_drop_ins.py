from pathlib import Path

import pytest

import arena

EXAMPLES = Path(__file__).parents[2] / "plugins" / "examples"
GAME, AGENT = EXAMPLES / "domineering.py", EXAMPLES / "cautious.py"


@pytest.mark.parametrize("path", [GAME, AGENT], ids=["game", "agent"])
def test_a_drop_in_passes_its_checks(path):
    results = arena.check(path)
    assert len(results) > 1 and [each for each in results if each.problem] == []


def test_the_drop_ins_play_together(terminal):
    plugins = ["--plugins", GAME, "--plugins", AGENT]
    terminal("run", "domineering", "cautious", "random", *plugins, "--jobs", "1")
    played = terminal.sql("SELECT agent, count(*), count(forfeit) FROM results GROUP BY agent")
    assert played == [("cautious", 2, 0), ("random", 2, 0)]


def test_domineering_counts_the_ways_to_lay_two_dominoes():
    # On three by three, an upright domino blocks two of six flat places, or four in the middle.
    nodes = arena.perft("domineering:rows=3,columns=3", 2, plugins=[GAME])["nodes"]
    assert nodes == 4 * (6 - 2) + 2 * (6 - 4)


@pytest.mark.parametrize(("position", "move"), [("xx.oo....", "3"), ("x..oo...x", "6")])
def test_cautious_wins_if_it_can_and_else_blocks(position, move):
    assert (
        arena.analyse("tictactoe", "cautious", position=position, plugins=[AGENT])["move"] == move
    )
