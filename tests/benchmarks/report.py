"""The size of a report of 40,000 matches among 200 agents, and how long it takes to make and open.

python -m tests.benchmarks.report [GAME] [--db FILE]

The matches are invented: random games with plausible figures. `--db` keeps them for another run.
"""

import argparse
import re
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path
from time import perf_counter

from arena.discovery.catalog import Catalog
from arena.discovery.spec import prepared_game
from arena.report.page import render_report
from tests.browser import CHROMIUM, DRIVER, Browser
from tests.report.invented import invent

AGENTS, MATCHES, LIMIT = 200, 40_000, 10_000_000


def measure(db, page):
    began = perf_counter()
    with closing(sqlite3.connect(db)) as connection:
        moves = sum(1 for _ in connection.execute("SELECT * FROM moves"))
    reading, began = perf_counter() - began, perf_counter()
    page.write_text(html := render_report(db=db), encoding="utf-8")
    making, size = perf_counter() - began, page.stat().st_size
    replays = re.search(r"embedded for ([\d,]+)", html)[1]
    print(f"{MATCHES:,} matches, {moves:,} moves: {size / 1e6:.2f} MB with {replays} replays")
    print(f"made in {making:.1f} s, {making / reading:.1f} times reading the moves with sqlite3")
    if CHROMIUM and DRIVER:
        browser = Browser()
        try:
            browser.open(page)
            loaded = browser.run("return performance.getEntriesByType('navigation')[0].duration")
            print(f"opened in {loaded / 1000:.1f} s; complaints: {browser.complaints() or 'none'}")
        finally:
            browser.driver.quit()
    assert size < LIMIT


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game", nargs="?", default="othello")
    parser.add_argument("--db", type=Path)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        db = given.db or Path(folder, "arena.db")
        if not db.exists():
            game = prepared_game(Catalog().spec("game", given.game), "referee")
            invent(db, game, AGENTS, rounds=2, matches=MATCHES, games=1_000)
        measure(db, Path(folder, "report.html"))


if __name__ == "__main__":
    main()
