"""The page that steps through a search, used as a lecturer uses it."""

from itertools import combinations

import pytest

from arena.study.explanation.wording import ALPHA, BETA
from tests.study.test_explain import EXERCISE
from tests.terminal import Terminal

pytestmark = pytest.mark.slow

Keys = pytest.importorskip("selenium.webdriver").Keys

PROJECTOR, PHONE = {"width": 1280, "height": 720}, {"width": 360, "height": 640}
GAMES = {"exercise": EXERCISE, "tictactoe": "tictactoe", "deep": "tree:branching=2,depth=7"}

IN_TEXT = """
    import arena

    class Count(arena.Game):
        def start(self): return 0
        def to_move(self, state): return state % 2
        def moves(self, state): return [1, 3]
        def play(self, state, move): return state + move
        def is_over(self, state): return state > 3
        def payoffs(self, state): return 0, 0
        def draw(self, state): return f"</script><b>{state}"

    class Inventive(arena.Agent):
        def choose(self, turn):
            turn.trace.enter(None, True)
            for move in "3", "</script>":
                turn.trace.enter(move, False)
                turn.trace.leave(0)
            turn.trace.leave(0)
            return 3
"""


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    terminal = Terminal(tmp_path_factory.mktemp("explained"))
    for name, game in GAMES.items():
        terminal("explain", game, "alphabeta", "--output", f"{name}.html")
    return {name: terminal.folder / f"{name}.html" for name in GAMES}


def step_of(browser):
    return int(browser.find("#slider").get_attribute("value"))


def letter_height(browser, selector):
    script = """const text = document.querySelector(arguments[0]);
        return parseFloat(getComputedStyle(text).fontSize) * text.getScreenCTM().a"""
    return browser.run(script, selector)


def test_the_page_steps_through_the_search(browser, pages):
    browser.open(pages["exercise"], **PROJECTOR)
    assert browser.texts(".done .value") == []
    browser.press(Keys.RIGHT * 11)
    assert browser.texts(".done .value") == ["3", "3", "12", "8", "2"]
    assert browser.texts("#caption")[0].startswith("Cutoff: 2 ≤")
    assert browser.texts("#caption")[0].endswith("The branches of moves 2 and 3 are pruned.")
    assert browser.texts(".pruned:not(.waiting) .move") == ["2", "3"]
    browser.click("#last")
    assert browser.texts("#caption")[0].startswith("Value 3, best path 1 1.")
    browser.click("#back")
    assert browser.texts("#caption") == ["This MAX node is worth 3."]


def test_alpha_and_beta_change_on_the_drawing_and_change_back(browser, pages):
    browser.open(pages["exercise"], **PROJECTOR)
    changes = []
    for _ in range(22):
        browser.press(Keys.RIGHT)
        changes += browser.texts(".current .changed")
    assert changes == [f"{BETA} 3", f"{ALPHA} 3", f"{BETA} 14", f"{BETA} 5"]
    browser.press(Keys.HOME)
    assert browser.texts("#node-0 .window") == [f"{ALPHA} -∞", f"{BETA} +∞"]


@pytest.mark.parametrize("name", GAMES)
def test_the_first_step_gives_nothing_away(browser, pages, name):
    browser.open(pages[name], **PROJECTOR)
    shown = browser.find("body").text
    assert not any(word in shown for word in ("Value", "best path", "worth", "searched"))
    assert set(browser.texts(".value")) == {""} and len(browser.boxes(".shape, .cross")) == 1


@pytest.mark.parametrize("window", [PROJECTOR, PHONE])
@pytest.mark.parametrize("name", GAMES)
def test_all_fits_the_window_and_no_labels_collide(browser, pages, name, window):
    browser.open(pages[name], **window)
    for _ in range(5):
        browser.press(Keys.PAGE_DOWN * 13)
        assert browser.shows_whole("#caption, nav *, #board svg, .node")
        for one, other in combinations(browser.boxes(".node .value, .node .window.alpha"), 2):
            across = min(one["right"], other["right"]) - max(one["left"], other["left"])
            assert across < 1 or abs(one["y"] - other["y"]) > one["height"] / 2
    assert browser.run("return document.documentElement.scrollHeight <= innerHeight")


@pytest.mark.parametrize(("name", "pixels"), [("exercise", 24), ("tictactoe", 16), ("deep", 15)])
def test_the_current_nodes_labels_can_be_read_on_a_projector(browser, pages, name, pixels):
    browser.open(pages[name], "#step-3", **PROJECTOR)
    assert browser.boxes(".current .move") and letter_height(browser, ".current .move") >= pixels


def test_the_board_is_the_current_nodes(browser, pages):
    marks = """return [...document.querySelectorAll('#board text')]
        .filter(e => /[XO]/.test(e.textContent))
        .map(e => [e.textContent, 1 + Math.floor(e.getAttribute('x') / 100)
            + 3 * Math.floor(e.getAttribute('y') / 100)])"""
    browser.open(pages["tictactoe"], **PROJECTOR)
    for _ in range(9):
        browser.press(Keys.RIGHT * 7)
        moves = map(int, browser.find("#line").text.removeprefix("At the root").split()[1:])
        assert dict(browser.run(marks)) == dict(zip("XO", moves, strict=False))


def test_a_clicker_steps_even_after_a_click_on_a_button(browser, pages):
    browser.open(pages["exercise"], **PROJECTOR)
    browser.press(Keys.PAGE_DOWN, Keys.SPACE, Keys.SPACE, Keys.PAGE_UP)
    assert step_of(browser) == 3
    browser.click("#back")
    browser.press(Keys.SPACE, Keys.SPACE)
    assert step_of(browser) == 4
    browser.open(pages["exercise"], "#step-9")
    browser.press(Keys.TAB, Keys.SPACE)  # The keyboard has reached the button First.
    assert step_of(browser) == 1


def test_zooming_follows_the_current_node_and_outlasts_a_reload(browser, pages):
    browser.open(pages["tictactoe"], **PROJECTOR)
    fitted = letter_height(browser, "#node-0 .alpha")
    browser.press("+++", Keys.RIGHT * 60)
    browser.reload()
    assert step_of(browser) == 61 and letter_height(browser, "#node-0 .alpha") > 1.4 * fitted
    assert browser.shows_whole(".current, #caption, nav *") and not browser.shows_whole(".node")
    browser.click("#fit")
    assert browser.shows_whole(".node")


def test_a_text_board_stays_text_and_an_invented_move_has_none(browser, terminal):
    plugin = terminal.write("count.py", IN_TEXT)
    terminal("explain", "count", "inventive", "--plugins", plugin, "--output", "page.html")
    browser.open(terminal.folder / "page.html", "#step-2")
    assert browser.texts("#board pre") == ["</script><b>3"]
    browser.click("#node-2 .dot")
    assert browser.texts("#board") == ["No board: the game has no such move."]
