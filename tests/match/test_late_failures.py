"""A failure in `finish` costs nothing, but is not passed over in silence."""

import pytest

from tests.submissions import forfeits, hand_in


@pytest.mark.parametrize("level", ["none", "process"])
@pytest.mark.parametrize(
    "command",
    ["run tictactoe ann random --plugins class --rounds 2", "check class/ann.py --game tictactoe"],
)
def test_it_is_warned_of_once(terminal, command, level):
    hand_in(terminal, "ann", extra="def finish(self): pass")
    [warning] = [
        line
        for line in terminal(*command.split(), "--isolation", level).stderr.splitlines()
        if "finish" in line
    ]
    assert warning.startswith("warning: ann failed in finish") and "TypeError" in warning


def test_a_forfeit_is_not_reported_twice(terminal):
    hand_in(terminal, "ann", "1 / 0", extra="def finish(self, _): 1 / 0")
    warnings = terminal("run", "tictactoe", "ann", "random", "--plugins", "class").stderr
    assert forfeits(terminal) and "finish" not in warnings
