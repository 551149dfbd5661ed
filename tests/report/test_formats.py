"""The sections that a ladder, Swiss rounds, a knockout and Nash averaging add to the page."""

from bs4 import BeautifulSoup

import arena
from arena.report.labels import shortened

MARKUP = "<img src=x onerror=alert(1)>"


def field(size):
    names = [MARKUP, *(f"{'a_long_name_' * 4}{n}" for n in range(1, size))]
    return [arena.Entrant("random", name=name) for name in names]


def page_of(db, agents, **terms):
    arena.run(arena.Plan("tictactoe", agents, isolation="none", seed=1, **terms), db=db)
    return arena.render_report(db=db, replays=2)


def cells(page, section):
    rows = BeautifulSoup(page, "html.parser").select(f"#{section} tbody tr")
    return [[cell.get_text().strip() for cell in row.select("th, td")] for row in rows]


def test_swiss_rounds_show_each_opponent_and_bye(tmp_path):
    db = tmp_path / "swiss.db"
    rows = cells(page_of(db, field(5), pairing="swiss", rounds=3), "rounds")
    agents = [row["agent"] for row in arena.Database(db).standings()]
    names = dict(zip(shortened(agents), agents, strict=True))
    shown = {
        (name, names[cell.partition(" v ")[2]]): float(cell.split()[0])
        for _, name, _, *rounds in rows
        for cell in rounds
        if cell != "bye"
    }
    stored = arena.Database(db).crosstable()
    assert shown == {(r["agent"], r["opponent"]): r["wins"] + r["draws"] / 2 for r in stored}
    assert sum(row.count("bye") for row in rows) == 3
    places = {name: place for place, name, *_ in rows}
    assert places == {row["agent"]: str(row["rank"]) for row in arena.Database(db).standings()}


def test_a_ladder_shows_its_movement_and_its_method(tmp_path):
    db, terms = tmp_path / "ladder.db", {"ladder": True, "name": "league"}
    assert cells(page_of(db, field(3), method="nash", **terms), "movement") == []
    page = page_of(db, ["minimax:depth=2"], **terms)
    rows = arena.Database(db).standings(method="elo")
    assert [(row[1], row[4]) for row in cells(page, "movement")] == [
        (row["agent"], "" if row["movement"] is not None else "entered") for row in rows
    ]
    weights = [
        (row["agent"], f"{row['nash_weight']:.1%}") for row in arena.Database(db).standings()
    ]
    assert [(row[1], row[3]) for row in cells(page, "nash")] == weights
    assert "<li>12 matches</li>" in page
    assert cells(arena.render_report(db=db, method="elo", replays=0), "nash") == []


def test_a_bracket_shows_every_tie_and_fits_a_phone(tmp_path, browser):
    db, path = tmp_path / "cup.db", tmp_path / "cup.html"
    path.write_text(page_of(db, field(19), pairing="knockout"), encoding="utf-8")
    ties = [tie for tie in arena.Database(db).bracket() if tie["decided_by"] != "bye"]
    for width in 1200, 375:
        browser.open(path, width=width)
        assert browser.run("return document.documentElement.scrollWidth") <= width
    assert sorted(browser.texts(".tie .won a")) == sorted(tie["winner"] for tie in ties)
    assert browser.texts("#bracket h2 b") == [ties[-1]["winner"]]
    assert browser.texts("#bracket summary") == ["Last 32, with byes for seeds 1 to 13"]


def test_a_sequential_test_shows_its_verdict_and_keeps_its_aliases(tmp_path):
    db = tmp_path / "test.db"
    agents = [arena.Entrant("greedy", name="ada_lovelace"), "random"]
    page = page_of(db, agents, sprt=arena.Sprt(elo0=0, elo1=100))
    shown = BeautifulSoup(page, "html.parser").select_one("#sprt").get_text()
    assert "H1 accepted: ada_lovelace leads" in shown
    assert f"LLR{arena.Database(db).sprt()['llr']:.2f}" in shown
    anonymous = arena.render_report(db=db, anonymous=True)
    assert "H1 accepted" in anonymous and "lovelace" not in anonymous
