"""The server as people use it, in Chromium."""

import json
import re
import shutil
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.terminal import Terminal
from tests.waiting import wait_until

Keys = pytest.importorskip("selenium.webdriver").Keys
pytestmark = pytest.mark.slow

GOMOKU = Path(__file__).parents[2] / "plugins/examples/gomoku.py"
GATED = """
    import os, time
    from pathlib import Path
    import arena

    class Gated(arena.Agent):
        '''Plays as many matches as the file says.'''

        def choose(self, turn):
            Gated.matches = getattr(Gated, "matches", 0) + (len(turn.history) < 2)
            while Gated.matches > int(Path(os.environ["GATE"]).read_text() or 0):
                time.sleep(0.02)
            return turn.moves[0]
"""


@contextmanager
def served(terminal, *flags):
    with terminal.start("serve", "--port", 0, "--format", "jsonl", *flags) as server:
        try:
            yield json.loads(server.stdout.readline())["address"]
        finally:
            server.terminate()
        assert "Traceback" not in server.stderr.read()


@pytest.fixture(scope="module")
def address(school, tmp_path_factory):
    terminal = Terminal(tmp_path_factory.mktemp("served"))
    shutil.copy(school.folder / "arena.db", terminal.folder)
    with served(terminal, "--plugins", GOMOKU, "--plugins", school.folder / "class") as address:
        yield address


@pytest.fixture
def user(chromium, address):
    """Whatever a test does, the pages must log nothing, and ask only this machine's server."""
    chromium.resize(1280, 720)
    chromium.complaints()
    yield chromium
    chromium.driver.get("about:blank")
    assert [
        each for each in chromium.complaints() if not each.startswith("http://127.0.0.1:")
    ] == []


def begin(user, address, query):
    user.driver.get(f"{address}play?{query}")
    user.find("#setup .primary").click()
    until_status(user, "Your move")


def until_status(user, text):
    wait_until(lambda: text in "".join(user.texts("#status")))


def until_moves(user, count):
    wait_until(lambda: len(user.texts("#sheet tbody tr")) == count)
    until_status(user, "You")
    return user.texts("#sheet tbody .name")


def click_at(user, x, y):
    """Click the picture, at so many cells from its corner."""
    script = "return new DOMPoint(...arguments).matrixTransform(board.firstChild.getScreenCTM())"
    point = user.run(f"{script}.toJSON()", 100 * x, 100 * y)
    for kind in ("mousePressed", "mouseReleased"):
        event = {"type": kind, "x": point["x"], "y": point["y"], "button": "left", "clickCount": 1}
        user.driver.execute_cdp_cmd("Input.dispatchMouseEvent", event)


def test_a_filter_its_page_and_a_step_survive_back_and_a_reload(user, address):
    user.driver.get(f"{address}history")
    user.find("[name=agent]").send_keys("alice", Keys.ENTER)
    wait_until(lambda: user.driver.current_url == f"{address}history?agent=alice")
    user.click("[rel=next]")
    rows = user.texts("#history tbody tr")
    user.click("#history tbody a")
    user.press(Keys.HOME, Keys.RIGHT)
    user.driver.refresh()
    assert user.find("#step").get_attribute("value") == "1"
    user.driver.back()
    assert user.texts("#history tbody tr") == rows
    assert user.find("[name=agent]").get_attribute("value") == "alice"
    user.driver.back(), user.driver.back()
    assert user.find("[name=agent]").get_attribute("value") == ""


def test_standings_keep_up_with_another_process_and_keep_their_order(user, terminal):
    terminal.write("own/gated.py", GATED)
    gate = terminal.write("gate.txt", "2")
    words = "tictactoe", "gated", "random", "--plugins", "own", "--rounds", 3
    how = "-j", 1, "--watchdog", 200, "--opening-plies", 0, "--isolation", "none"
    with served(terminal) as own:
        user.driver.get(own)
        with terminal.start("run", *words, *how, env={"GATE": str(gate)}):
            try:
                wait_until(lambda: user.texts("#tournaments td small") == ["of 6"])
                user.click("#tournaments a")
                wait_until(lambda: "2 of 6" in "".join(user.texts("#progress")))
                user.click("#standings thead .name button")
                user.click("#standings thead .name button")
            finally:
                gate.write_text("6")
        wait_until(lambda: not user.texts("#progress"))
        for _ in ("as it was updated", "after a reload"):
            assert [name[:5] for name in user.texts("#standings tbody th")] == ["rando", "gated"]
            assert user.texts("#standings tbody tr:first-child td").count("6") >= 1
            user.driver.refresh()


def test_a_users_board_game_is_clicked_hinted_undone_and_reloaded(user, address):
    begin(user, address, "game=gomoku&agent=alice")
    click_at(user, 0.5 + 4.5, 3.5)
    assert until_moves(user, 2)[0] == "3,4"
    assert user.texts("#thought pre") == ["alice's <b>plan</b>"]
    user.driver.refresh()
    until_moves(user, 2)
    user.click("#hint")
    wait_until(lambda: user.texts(".place.hinted"))
    user.click("#undo")
    until_moves(user, 0)
    user.find("#resign").click()
    user.driver.switch_to.alert.accept()
    until_status(user, "You lose. Resigned.")


def test_a_promotion_is_two_clicks_and_a_choice_and_the_match_has_a_replay(user, address):
    begin(user, address, "game=chess&agent=random&position=k7/2P5/1K6/8/8/8/8/8 w - - 0 1")
    click_at(user, 3, 1.5), click_at(user, 3, 0.5)
    assert sorted(user.texts("#choices button")) == ["c7c8b", "c7c8n", "c7c8q", "c7c8r"]
    user.find("#typed").send_keys("c8=Q", Keys.ENTER)
    until_status(user, "You win")
    user.click("#stored")
    assert user.texts("#sheet tbody .name") == ["c7c8q"]


def test_black_flips_the_board_and_it_stays_flipped_after_a_reload(user, address):
    begin(user, address, "game=chess&agent=random&seat=1")
    user.click("#flip")
    user.driver.refresh()
    until_moves(user, 1)
    click_at(user, 3.5, 7), click_at(user, 3.5, 5)
    assert until_moves(user, 3)[1] == "e7e5"


def test_a_ship_is_laid_by_its_ends_and_the_arrows_play_2048(user, address):
    begin(user, address, "game=battleship&agent=random")
    click_at(user, 2.5, 7.5), click_at(user, 2.5, 3.5)
    assert until_moves(user, 2) == ["C2-G2", "?"]
    begin(user, address, "game=2048")
    move = user.texts("#choices button")[0]
    user.press(getattr(Keys, move.upper()))
    assert until_moves(user, 4)[2] == move


def test_a_picture_and_an_ending_say_you(user, address):
    begin(user, address, "game=battleship&agent=random")
    assert {"your fleet", "random's fleet"} <= set(user.texts("#board text"))
    begin(user, address, "game=kuhn&agent=random")
    while "Your move" in user.texts("#status")[0]:
        count = len(user.texts("#sheet tbody tr"))
        user.find("#choices button:last-of-type").click()
        wait_until(lambda: len(user.texts("#sheet tbody tr")) > count)  # noqa: B023
        until_status(user, "You")
    assert "you" in user.texts("#board text")
    assert re.search(r"you show \w|^You win. random folded", user.texts("#status")[0])


@pytest.mark.parametrize(
    "page", ["", "tournaments/3", "tournaments/4", "history", "agents", "agent?name=alice", "play"]
)
def test_no_page_is_wider_than_a_phone(user, address, page):
    user.resize(360, 640)
    user.driver.get(address + page)
    assert user.run("return document.documentElement.scrollWidth") == 360


SPLIT_WORDS = """
const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), split = [];
while (texts.nextNode()) {
  for (const word of texts.currentNode.data.matchAll(/\\b\\w{2,14}\\b/g)) {
    const range = new Range();
    range.setStart(texts.currentNode, word.index);
    range.setEnd(texts.currentNode, word.index + word[0].length);
    if (range.getClientRects().length > 1) split.push(word[0]);
  }
}
return split;
"""


def test_no_word_is_split_on_a_phone(user, terminal):
    terminal("run", "backgammon", "expectiminimax", "random", "--nodes", 1, "--max-plies", 4)
    terminal("run", "tictactoe", "expectiminimax", "alphabeta", "--nodes", 10)
    user.resize(360, 640)
    pages = ["", "tournaments/2", "history", "matches/3", "agents", "agent?name=expectiminimax"]
    split = {}
    with served(terminal) as address:
        for page in [*pages, "play?game=backgammon"]:
            user.driver.get(address + page)
            split[page] = user.run(SPLIT_WORDS)
    assert {page: words for page, words in split.items() if words} == {}


def test_an_agents_versions_need_no_scrolling_on_a_phone(user, address):
    user.resize(360, 640)
    user.driver.get(address + "agent?name=alice")
    assert user.find("#versions table").size["width"] <= user.find("#versions div").size["width"]
