"""The page, used as a reader uses it. What it shows is compared with plain SQL."""

import pytest

import arena
from arena.report.page import render_report
from arena_games.tictactoe import TicTacToe
from tests.report.invented import invent

pytestmark = pytest.mark.slow

Keys = pytest.importorskip("selenium.webdriver").Keys

SEARCHER = "alphabeta:compiled=false"
NAMES = "#standings tbody th"
MET = """
    SELECT a.match_id FROM results a JOIN results b ON a.match_id = b.match_id
    WHERE a.agent = '{}' AND b.agent = '{}'
"""

HOSTILE = """
    import arena

    MARKUP = "</script></pre></svg><!--<img src=missing.png onerror=document.title='ran'>$x^$"

    class Markup(arena.Game):
        def __init__(self, drawn: bool = True): self.drawn = drawn
        def start(self): return 0
        def to_move(self, state): return state % 2
        def moves(self, state): return [MARKUP]
        def play(self, state, move): return state + 1
        def is_over(self, state): return state == 4
        def payoffs(self, state): return 0, 0
        def draw(self, state): return MARKUP
        def picture(self, state):
            fill = "#ffffff" if self.drawn else "url(missing.svg#paint)"
            return arena.Picture(1, 1, (arena.Shape(fill=fill, text=MARKUP),))

    class Loud(arena.Agent):
        def choose(self, turn):
            print(MARKUP)
            turn.stats.pv, turn.stats.nodes = [MARKUP], 5
            if turn.state > 1:
                raise ValueError(MARKUP)
            return MARKUP
"""
MARKUP = "</script></pre></svg><!--<img src=missing.png onerror=document.title='ran'>$x^$"


def listed(browser):
    return sorted(int(text.lstrip("▸ ")) for text in browser.texts("#listed td:first-child"))


def overflows(browser):
    return browser.run("return document.documentElement.scrollWidth > innerWidth")


def page_of(terminal, *words):
    terminal("run", *words, "--seed", 1, "--jobs", 1, "--isolation", "none")
    terminal("report", "--output", "page.html")
    return terminal.folder / "page.html"


def test_a_heading_sorts_the_standings_and_then_reverses_them(browser, cup):
    browser.open(cup.folder / "cup.html")
    assert browser.texts(NAMES) == [row["agent"] for row in cup.rows("standings")]
    browser.click("#standings thead .name button")
    assert browser.texts(NAMES) == [SEARCHER, "chatty", "clumsy", "random"]
    browser.click("#standings thead .name button")
    assert browser.texts(NAMES) == ["random", "clumsy", "chatty", SEARCHER]
    browser.click("#standings thead th:last-child button")
    by_payoff = cup.sql("SELECT avg(payoff) FROM results GROUP BY agent ORDER BY 1 DESC")
    shown = [
        float(text.replace("\N{MINUS SIGN}", "-"))
        for text in browser.texts("#standings td:last-child")
    ]
    assert shown == pytest.approx([payoff for (payoff,) in by_payoff], abs=0.001)


def test_a_cell_leads_to_its_matches_and_a_match_to_its_replay(browser, cup):
    browser.open(cup.folder / "cup.html")
    browser.click(f"#heat button[title^='{SEARCHER} against clumsy: won 4, drew 0, lost 0']")
    met = sorted(match for (match,) in cup.sql(MET.format(SEARCHER, "clumsy")))
    assert listed(browser) == met and len(met) == 4
    browser.click(f"#listed a[href='#match-{met[1]}']")
    assert browser.texts("#replay-title") == [f"match {met[1]}"]
    assert "clumsy forfeited: FileNotFoundError" in browser.find("#logs").text


def test_the_keys_step_through_a_match_with_its_boards_and_figures(browser, cup):
    [(match,), *_] = cup.sql(MET.format(SEARCHER, "random") + " AND a.seat = 0")
    moves = cup.sql(f"SELECT move, nodes, value, pv FROM moves WHERE match_id = {match}")
    browser.open(cup.folder / "cup.html", f"#match-{match}")
    assert browser.texts("#thought") == ["The start."]
    boards = [browser.find("#board").get_attribute("innerHTML")]
    for ply, (move, nodes, value, path) in enumerate(moves, 1):
        browser.press(Keys.ARROW_RIGHT)
        shown = dict(zip(browser.texts("#thought dt"), browser.texts("#thought dd"), strict=True))
        assert browser.texts("#thought b") == [move]
        if ply % 2:
            assert (shown["Nodes"], shown["Path"]) == (f"{nodes:,}", path)
            assert float(shown["Value"].replace("\N{MINUS SIGN}", "-")) == round(value, 3)
        boards.append(browser.find("#board").get_attribute("innerHTML"))
    assert len(set(boards)) == len(moves) + 1
    for key, step in [
        (Keys.ARROW_RIGHT, -1),
        (Keys.ARROW_LEFT, -2),
        (Keys.HOME, 0),
        (Keys.END, -1),
    ]:
        browser.press(key)
        assert browser.find("#board").get_attribute("innerHTML") == boards[step]


def test_a_board_holds_exactly_the_shapes_that_the_game_drew(browser, cup):
    [(match,), *_] = cup.sql(MET.format("chatty", "random"))
    game = TicTacToe()
    state = game.start()
    for (text,) in cup.sql(f"SELECT move FROM moves WHERE match_id = {match}"):
        state = game.play(state, game.read_move(state, text))
    browser.open(cup.folder / "cup.html", f"#match-{match}")
    browser.click("#last")
    fills = (
        "return [...document.querySelectorAll('#board [fill]')].map(e => e.getAttribute('fill'))"
    )
    drawn = [(shape.fill, shape.text and shape.ink) for shape in game.picture(state).shapes]
    assert browser.run(fills) == [colour for pair in drawn for colour in pair if colour]


def test_a_name_leads_to_its_matches_and_its_lines(browser, cup):
    browser.open(cup.folder / "cup.html")
    browser.click("#standings tbody a")
    assert browser.find("#count").text.endswith("of 12")
    assert browser.texts(".highlighted title") == [SEARCHER] * 3


def test_the_page_fits_a_phone_and_follows_the_dark_setting(browser, cup):
    light = "return getComputedStyle(document.querySelector(arguments[0]))[arguments[1]]"
    looks = []
    for scheme in ("light", "dark"):
        browser.open(cup.folder / "cup.html", width=340, scheme=scheme)
        assert not overflows(browser)
        colours = [
            browser.run(light, "body", "backgroundColor"),
            browser.run(light, ".chart text", "fill"),
        ]
        looks.append([int(colour[4:].partition(",")[0]) for colour in colours])
    (light_page, dark_labels), (dark_page, light_labels) = looks
    assert dark_page < 128 < light_page and dark_labels < 128 < light_labels


def test_the_policy_bars_any_other_script_and_any_request(browser, cup):
    page = (cup.folder / "cup.html").read_text(encoding="utf-8")
    stowaways = "<script>document.title = 'ran'</script><img src='missing.png'></main>"
    browser.open(cup.write("tampered.html", page.replace("</main>", stowaways)))
    assert browser.driver.title == "Tournament 1: tictactoe"
    assert sum("Content Security Policy" in each for each in browser.complaints()) == 2


@pytest.mark.parametrize("game", ["markup", "markup:drawn=false"])
def test_names_logs_moves_and_drawings_stay_text(browser, terminal, game):
    plugins, db = [terminal.write("hostile.py", HOSTILE)], terminal.folder / "arena.db"
    agents = [arena.Entrant("loud", name=MARKUP), "random"]
    arena.run(arena.Plan(game, agents, name=MARKUP, plugins=plugins), db=db, jobs=1)
    page = terminal.write("page.html", render_report(db=db, plugins=plugins))
    browser.open(page, "#match-1", width=340)
    browser.press(Keys.ARROW_RIGHT)
    board = "#board text" if game == "markup" else "#board pre"
    for place in ("h1", NAMES, ".series title", "#thought b", board):
        assert MARKUP in browser.texts(place), place
    assert browser.texts("#logs pre")[-1] == f"{MARKUP}\n{MARKUP}"  # It printed on both turns.
    assert browser.texts(".path dd") == [MARKUP.replace(" ", ",")]  # As a path stores a move.
    assert browser.driver.title == f"{MARKUP}: {game}"
    assert browser.texts("img") == [] and not overflows(browser)


def test_with_200_agents_the_heat_map_still_leads_to_matches(browser, terminal):
    invent(terminal.folder / "arena.db", TicTacToe(), 200, matches=1_000)
    terminal("report", "--output", "page.html", "--replays", 30)
    browser.open(terminal.folder / "page.html", width=340)
    names = browser.texts(NAMES)
    assert len(names) == 200 and not overflows(browser)
    assert "30 of 1,000 matches" in browser.find("#selection").text

    browser.click("#overview canvas")  # In the middle.
    browser.press(Keys.ARROW_UP, Keys.ARROW_UP, Keys.ARROW_RIGHT)
    row, column = (
        int(browser.find(menu).get_attribute("value")) for menu in ("#agent", "#opponent")
    )
    assert row in (97, 98) and column in (100, 101)
    assert browser.texts("#standings td.rank")[row] + names[row] in browser.texts("#heat tbody th")

    browser.click(f"#standings a[href='#agent-{names.index('student_000') + 1}']")
    browser.click("#heat button")
    agent, opponent = browser.find("#pointed").text.partition(":")[0].split(" against ")
    met = sorted(match for (match,) in terminal.sql(MET.format(agent, opponent)))
    assert listed(browser) == met and len(met) == 2


def test_one_player_has_payoffs_and_no_crosstable(browser, terminal):
    browser.open(page_of(terminal, "2048", "random", "greedy", "--max-plies", 30))
    assert browser.texts("nav a") == ["Standings", "Matches", "Search"]
    assert browser.texts("#standings thead th")[:4] == ["#", "Agent", "Payoff", "95% interval"]
    assert browser.texts("#board text")[-1].startswith("score")


def test_three_seats_that_move_at_once_share_a_step(browser, terminal):
    page = page_of(terminal, "cournot:players=3,rounds=2", "random", "random", "best_response")
    browser.open(page, "#match-1")
    browser.press(Keys.ARROW_RIGHT)
    first = terminal.sql("SELECT move FROM moves WHERE match_id = 1 AND ply <= 3")
    shown = [float(text) for text in browser.texts("#thought b")]
    assert shown == [float(f"{float(move):.4g}") for (move,) in first]
    assert len(browser.texts("#seats li")) == 3
    assert {f"{float(move):.4g}" for (move,) in first} <= set(browser.texts("#board text"))


def test_without_its_plugin_a_game_has_moves_and_no_boards(browser, terminal):
    plugin = terminal.write("hostile.py", HOSTILE)
    browser.open(page_of(terminal, "markup", "random", "random", "--plugins", plugin))
    assert browser.texts("#sheet td.name") == [MARKUP] * 4
    assert browser.find("#board").text.startswith("No board")


def test_a_tournament_with_no_match_yet_lists_its_entrants(browser, terminal):
    invent(terminal.folder / "arena.db", TicTacToe(), 3, matches=0)
    terminal("report", "--output", "page.html")
    browser.open(terminal.folder / "page.html")
    assert browser.texts(".notice:not([hidden])") == [
        "Unfinished. 0 of 6 matches have been played."
    ]
    browser.click("#standings thead .number button")
    assert browser.texts(NAMES) == ["student_000", "student_001", "student_002"]
