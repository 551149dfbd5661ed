"""The page once it is scrolled, after Back and a reload, by keyboard, and in a small window."""

from itertools import combinations

import pytest

import arena
from arena.report.page import render_report
from arena_games.tictactoe import TicTacToe
from tests.report.invented import invent
from tests.terminal import Terminal

pytestmark = pytest.mark.slow

Keys = pytest.importorskip("selenium.webdriver").Keys

PROJECTOR, PHONE = {"width": 1280, "height": 720}, {"width": 360, "height": 640}
TWINS = [f"minimax:depth={depth},compiled=false,ordering=false,quiescence=true" for depth in (8, 9)]


@pytest.fixture(scope="module")
def league(tmp_path_factory):
    """13 agents. `all.html` replays every match, `some.html` 20 of them, and `none.html` none."""
    terminal = Terminal(tmp_path_factory.mktemp("league"))
    invent(terminal.folder / "arena.db", TicTacToe(), 13, rounds=3)
    for name, replays in {"all": 1_000, "some": 20, "none": 0}.items():
        terminal("report", "--output", f"{name}.html", "--replays", replays)
    return terminal


@pytest.fixture(scope="module")
def tied(tmp_path_factory):
    """A page on which three agents are level, and two have labels that differ in the middle."""
    folder = tmp_path_factory.mktemp("tied")
    agents = [arena.Entrant("minimax:depth=2", name=name) for name in (*TWINS, "third")]
    plan = arena.Plan("tictactoe", [*agents, "random"], seed=1, isolation="none")
    arena.run(plan, db=folder / "arena.db", jobs=1)
    terminal = Terminal(folder)
    terminal.sql("UPDATE results SET payoff = 0, outcome = 'draw', place = 1")
    terminal.sql(
        "UPDATE results SET payoff = iif(agent = 'random', -1, 1), place = 1 + (agent = 'random'), "
        "outcome = iif(agent = 'random', 'loss', 'win') "
        "WHERE match_id IN (SELECT match_id FROM results WHERE agent = 'random')"
    )
    return terminal.write("page.html", render_report(db=folder / "arena.db"))


def listing(browser):
    menus = [browser.find(menu).get_attribute("value") for menu in ("#agent", "#opponent", "#kind")]
    return menus, browser.texts("#count"), browser.texts("#listed tbody tr")


def replaying(browser):
    return browser.texts("#replay-title"), browser.find("#step").get_attribute("value")


def overlap(one, other):
    sides = ("left", "right"), ("top", "bottom")
    return all(min(one[b], other[b]) - max(one[a], other[a]) > 1 for a, b in sides)


@pytest.mark.parametrize("width", [992, 1280, 1920])
def test_no_section_covers_another_at_any_scroll(browser, league, width):
    browser.open(league.folder / "all.html", width=width, height=720)
    for top in range(0, browser.run("return document.body.scrollHeight"), 400):
        browser.run(f"scrollTo(0, {top})")
        assert not any(overlap(*pair) for pair in combinations(browser.boxes("section"), 2))


@pytest.mark.parametrize("window", [PROJECTOR, PHONE])
def test_back_and_a_reload_keep_the_filter_the_page_and_the_scroll(browser, league, window):
    browser.open(league.folder / "all.html", **window)
    browser.choose("#agent", "11")
    browser.choose("#kind", "loss")
    browser.click("#later")
    chosen, agent = listing(browser), browser.texts("#standings tbody th")[11]
    [(lost,)] = league.sql(f"SELECT count(*) FROM results WHERE agent='{agent}' AND outcome='loss'")
    assert chosen[1] == [f"17\N{EN DASH}32 of {lost}"]
    link, scroll = browser.texts("#listed a")[-1], browser.run("return scrollY")
    browser.click("#listed tr:last-child a")
    assert replaying(browser) == ([f"match {link[2:]}"], "0") and browser.shows_whole("#board")
    browser.press(Keys.RIGHT * 3)
    browser.reload()
    assert replaying(browser) == ([f"match {link[2:]}"], "3") and listing(browser) == chosen
    assert browser.shows_whole("#board")
    browser.back()
    assert listing(browser) == chosen and browser.run("return scrollY") == scroll
    assert browser.driver.switch_to.active_element.text == link
    browser.reload()
    assert listing(browser) == chosen and browser.run("return scrollY") == scroll


def test_a_copied_address_keeps_the_step_the_sorting_and_the_highlight(browser, league):
    browser.open(league.folder / "all.html", "#match-7", **PROJECTOR)
    browser.press(Keys.RIGHT * 2)
    browser.click("#standings thead .name button")
    browser.click(".legend li:nth-child(10) button")
    browser.click("nav a[href='#forfeits']")
    address = browser.run("return location.hash")
    browser.open(league.folder / "all.html", address, **PROJECTOR)
    assert replaying(browser) == (["match 7"], "2") and browser.shows_whole("#forfeits")
    assert browser.texts("#standings tbody th") == [f"student_{n:03}" for n in range(13)]
    assert browser.find("#highlight").get_attribute("value") == "9"


def test_a_key_that_is_held_down_still_leaves_the_right_address(browser, league):
    browser.open(league.folder / "all.html", "#match-7")
    browser.press((Keys.RIGHT + Keys.LEFT) * 120, Keys.RIGHT * 2)
    browser.click("nav a[href='#standings']")
    browser.back()
    assert browser.run("return location.hash") == "#match-7/step-2"


@pytest.mark.parametrize("page", ["some.html", "none.html"])
def test_a_link_to_a_match_with_no_replay_says_so_and_shows_no_other(browser, league, page):
    html = (league.folder / page).read_text("utf-8")
    match = next(number for number in range(1, 99) if f'"match":[{number},' not in html)
    players = league.sql(f"SELECT agent FROM results WHERE match_id = {match} ORDER BY seat")
    browser.open(league.folder / page, f"#match-{match}", **PROJECTOR)
    said = browser.find("#missing").text
    assert f"no replay of match {match}: {players[0][0]} v {players[1][0]}" in said
    assert f"arena show {match}" in said
    assert browser.shows_whole("#missing") and not browser.boxes("#board")
    browser.click("#standings tbody a")
    assert browser.shows_whole("#agent") and not browser.boxes("#missing")


@pytest.mark.parametrize(
    ("address", "said"),
    [
        ("#match-9999", "This page has no replay of match 9999."),
        ("#agent-14", "There is no agent 14 on this page."),
        ("#agent-2/page-99/show-odd/step-x/sort-standings.99.up/highlight-50/%/-", ""),
    ],
)
def test_an_address_that_fits_nothing_breaks_nothing(browser, league, address, said):
    browser.open(league.folder / "all.html", address)
    assert browser.find("#missing").text == said and browser.texts("#listed a")


def test_the_keyboard_alone_opens_a_match_and_a_clicker_steps_through_it(browser, league):
    browser.open(league.folder / "all.html", "#agent-1", **PROJECTOR)
    browser.press(Keys.TAB * 4)
    link = browser.driver.switch_to.active_element.text
    browser.press(Keys.ENTER, Keys.PAGE_DOWN, Keys.SPACE, Keys.PAGE_DOWN, Keys.PAGE_UP)
    assert replaying(browser) == ([f"match {link[2:]}"], "2")
    assert browser.shows_whole("#seats, #conclusion, #board, .steps, #sheet [aria-current]")


@pytest.mark.parametrize("width", [320, 375, 768, 900, 1024])
def test_the_standings_hide_no_agent_and_no_column(browser, league, tied, width):
    for page in league.folder / "none.html", tied:
        browser.open(page, width=width)
        [box], cells = browser.boxes("#standings .scroller"), browser.boxes("#standings tr > *")
        assert len(cells) == 11 * len(browser.texts("#standings tr"))
        for cell in cells:
            assert cell["width"] > 15
            assert cell["right"] < box["right"] + 1 and cell["bottom"] < box["bottom"] + 1


def test_a_table_that_is_too_wide_says_so(browser, league):
    for window, wide in (PHONE, ["Means for one move"]), (PROJECTOR, []):
        browser.open(league.folder / "all.html", **window)
        browser.click("#search summary")
        script = "return [...document.querySelectorAll('.wide')].map(e => e.ariaLabel)"
        assert browser.run(script) == wide


def test_tied_agents_have_one_number_and_their_own_label_everywhere(browser, tied):
    browser.open(tied, **PHONE)
    for place in "#standings td.rank", "#search td.rank", "#heat tbody th span:first-child":
        assert browser.texts(place) == ["1", "1", "1", "4"]
    assert [text[0] for text in browser.texts("#agent option")[1:]] == ["1", "1", "1", "4"]
    for headings in "#heat tbody th", "#heat thead th":
        assert len(set(browser.texts(headings))) == 4
    cut = (
        "return [...document.querySelectorAll('#heat th')].some(e => e.scrollWidth > e.offsetWidth)"
    )
    assert not browser.run(cut)


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_every_agent_of_a_large_field_can_be_seen_in_the_charts(browser, terminal, scheme):
    """The Web Content Accessibility Guidelines ask a contrast of 3 to 1 of a graphic."""

    def luminance(levels):
        red, green, blue = (((level / 255 + 0.055) / 1.055) ** 2.4 for level in levels)
        return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05

    invent(terminal.folder / "arena.db", TicTacToe(), 18)
    terminal("report", "--output", "page.html", "--replays", 0)
    browser.open(terminal.folder / "page.html", scheme=scheme)
    ink, opacity, paper = browser.run("""
        const line = getComputedStyle(document.querySelector(".series:not(.leader)"));
        const paper = getComputedStyle(document.querySelector("#search")).backgroundColor;
        const levels = (colour) => colour.match(/\\d+/g).map(Number);
        return [levels(line.stroke), Number(line.opacity), levels(paper)];
    """)
    seen = [opacity * a + (1 - opacity) * b for a, b in zip(ink, paper, strict=True)]
    dark, light = sorted(map(luminance, [seen, paper]))
    assert light / dark >= 3
    assert len(set(browser.texts(".legend button span"))) == 16
    assert browser.texts(".legend li")[-1].endswith("the other 2, in grey")
