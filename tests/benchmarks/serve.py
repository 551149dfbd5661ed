"""Pages of 1,000 and of 1,000,000 matches: `python -m tests.benchmarks.serve [FOLDER]`.

The databases are those of `tests.benchmarks.queries`. Each page is fetched over HTTP from the real
command. Its first opening is timed, and then the median of fifteen more.
"""

import json
import re
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path
from statistics import median
from time import perf_counter
from urllib.parse import urlencode
from urllib.request import ProxyHandler, build_opener

from tests.benchmarks.queries import FILTERS, make_databases
from tests.terminal import Terminal

REPEATS = 15
opener = build_opener(ProxyHandler({}))


def fetch(address):
    began = perf_counter()
    text = opener.open(address).read().decode()
    return perf_counter() - began, text


def start(stack, terminal, db, flags):
    began = perf_counter()
    server = terminal.start("serve", "--port", 0, "--format", "jsonl", "--db", db, *flags)
    stack.enter_context(server)
    stack.callback(server.terminate)
    address = json.loads(server.stdout.readline())["address"]
    print(f"{db.name} is served after {perf_counter() - began:.1f} s")
    return address


def pages(address, largest, is_anonymous):
    """By name. A match's number and a later page's address are read from the history."""
    history = fetch(f"{address}history?tournament={largest}")[1]
    found = {
        "tournaments": "",
        "a tournament of 1,000": "tournaments/1",
        "the largest tournament": f"tournaments/{largest}",
        "a match": re.search(r'"/(matches/\d+)"', fetch(f"{address}history?tournament=1")[1])[1],
        "agents": "agents",
        "an agent": "agent?name=greedy",
        "history of the largest, page 2": re.search(r'"/(history\S*)" rel="next"', history)[1],
    }
    for each in ("agent=greedy", "outcome=draw", "agent=greedy&opponent=random&outcome=loss"):
        found[f"history of the largest, {each}"] = f"history?tournament={largest}&{each}"
    found |= {f"history {each}": f"history?{urlencode(each)}" for each in FILTERS}
    found |= {} if is_anonymous else {"setting up a game": "play?game=connect4"}
    return {name: address + page.replace("&amp;", "&") for name, page in found.items()}


def compare(terminal, small, large, *flags):
    with ExitStack() as stack:
        addresses = [start(stack, terminal, db, flags) for db in (small, large)]
        few, many = (pages(*each, bool(flags)) for each in zip(addresses, (1, 2), strict=True))
        print(f"{'first opening':^26}|{'median':^26}|")
        for name in few:
            times = [(fetch(few[name])[0], fetch(many[name])[0]) for _ in range(1 + REPEATS)]
            medians = [median(each) for each in zip(*times[1:], strict=True)]
            cells = (
                f"{a * 1e3:6.1f} {b * 1e3:6.1f} ms {b / a:6.2f}x" for a, b in (times[0], medians)
            )
            print(*cells, name, sep="  |")
        seconds = fetch(f"{many['the largest tournament']}?wait")[0]
        print(f"the standings of 500,000 matches first arrive after {seconds:.1f} s")


def main(folder):
    terminal = Terminal(folder, has_workers=True)
    small, large = make_databases(terminal)
    for flags in ([], ["--read-only", "--anonymous"]):
        print("arena serve", *flags)
        compare(terminal, small, large, *flags)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1] if len(sys.argv) > 1 else scratch))
