from pathlib import Path

import arena

PLUGIN = Path(__file__).parents[1]


def test_it_keeps_the_rules_of_the_api():
    assert [each for each in arena.check(PLUGIN) if each.problem] == []


def test_an_extra_turn_leaves_five_replies_and_any_other_move_six():
    assert arena.perft("kalah", depth=2, plugins=[PLUGIN])["nodes"] == 5 + 5 * 6
