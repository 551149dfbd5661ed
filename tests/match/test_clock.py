"""Time limits, on agents in real processes. The clock moves only when an agent says so."""

import pytest

from tests.submissions import hand_in, results_of

LOST_ON_TIME = [("timeout", -1, "loss", 1, "win")] * 2


def play(terminal, name, *limits):
    terminal("run", "tictactoe", name, "random", "--plugins", "class", *limits)
    return results_of(terminal, name)


def seconds_of(terminal, name):
    found = f"SELECT seconds FROM moves JOIN results USING (match_id, seat) WHERE agent = '{name}'"
    return [seconds for (seconds,) in terminal.sql(found)]


def test_move_time_is_enforced_while_the_agent_thinks_and_start_up_is_free(terminal, manual_clock):
    a_second = manual_clock.thinking(1)
    hand_in(terminal, "late", f"{a_second}; time.sleep(600)")
    hand_in(terminal, "warms_up", before=a_second, extra=f"def __init__(self): {a_second}")
    terminal("run", "tictactoe", "--all", "--plugins", "class", "--move-time", "0.1")
    assert results_of(terminal, "late") == LOST_ON_TIME


@pytest.mark.parametrize("isolation", ["process", "none"])
def test_a_clock_runs_down_over_the_match(terminal, manual_clock, isolation):
    hand_in(terminal, "slow", f"{manual_clock.thinking(0.35)}; return turn.moves[0]")
    assert play(terminal, "slow", "--clock", "0.5+0.01", "--isolation", isolation) == LOST_ON_TIME
    assert seconds_of(terminal, "slow") == pytest.approx([0.35, 0.35])


def test_start_up_has_a_limit_of_its_own(terminal, manual_clock):
    idling = f"def start(self, game, seat): {manual_clock.thinking(1.01)}; time.sleep(600)"
    hand_in(terminal, "idle", extra=idling)
    assert play(terminal, "idle", "--startup-time", "1") == LOST_ON_TIME


@pytest.mark.parametrize(("waiting", "forfeit"), [(0.25, None), (5.2, "timeout")])
def test_waiting_for_a_core_is_not_a_loss_on_time(terminal, manual_clock, waiting, forfeit):
    """It thinks for a third of its time. The credit for waiting stops at five seconds."""
    delay = f"{manual_clock.thinking(0.05)}; {manual_clock.waiting_for_a_core(waiting)}"
    hand_in(terminal, "crowded", f"{delay}; return turn.moves[0]")
    results = play(terminal, "crowded", "--move-time", "0.15", "--margin", "0")
    assert [row[0] for row in results] == [forfeit] * 2
    assert all(each == pytest.approx(0.05 + waiting) for each in seconds_of(terminal, "crowded"))
