"""A tournament's openings, one for each round: from a list or a file, or else at random."""

import logging
from collections.abc import Iterator, Sequence
from itertools import chain, cycle, islice
from pathlib import Path
from random import Random

from tqdm import tqdm

from arena.api.errors import UsageError
from arena.api.game import AnyGame
from arena.match.spec import derive_seed
from arena.match.steps import Opening, reach
from arena.tournament.books import entries_in
from arena.tournament.plan import Plan
from arena.tournament.positions import read_line
from arena.tournament.random_openings import random_openings

SHORT_BOOK = 300
"""A book of fewer entries is checked whole, and a longer one only as far as it is played."""

log = logging.getLogger("arena")


def openings_of(plan: Plan, game: AnyGame) -> Iterator[Opening]:
    """The opening of each round of a resolved plan, without end."""
    if plan.openings:
        return cycle(listed_openings(game, plan.openings))
    rng = Random(derive_seed(plan.seed or 0, "openings"))
    return random_openings(game, plan.opening_plies or 0, rng)


def listed_openings(game: AnyGame, lines: Sequence[str]) -> Iterator[Opening]:
    """The distinct openings that some lines give. One that ends the game is refused."""
    seen = set()
    for line in lines:
        if (opening := read_line(game, line)) not in seen:
            if game.is_over(reach(game, opening)[0]):
                raise UsageError(f"the opening {line[:100]!r} ends the game", hint="remove it")
            seen.add(opening)
            yield opening


def read_book(game: AnyGame, path: Path, rounds: int) -> list[str]:
    """A line for each of a file's first distinct openings, as many as so many rounds play."""
    entries, seen = entries_in(game, path), set()
    head = list(islice(entries, SHORT_BOOK))
    is_short = len(head) < SHORT_BOOK
    lines: dict[Opening, str] = {}
    # Thousands of games take a while. The bar shows only then, and only on a terminal.
    with tqdm(total=rounds, unit=" opening", delay=1, disable=None, leave=False) as bar:
        for entry in (each for each in chain(head, entries) if each.text not in seen):
            seen.add(entry.text)
            if game.is_over(reach(game, opening := entry.read(game))[0]):
                raise UsageError(
                    f"{entry.place}: {entry.text[:100]!r} ends the game", hint="remove it"
                )
            lines.setdefault(opening, entry.text)
            bar.update(len(lines) - bar.n)
            if len(lines) == rounds and not is_short:
                break
    if rounds == 1 and not is_short:
        log.warning("a round plays one opening; for more of the book, raise --rounds")
    elif rounds == 1 < len(lines):
        log.warning(f"a round plays one opening; for all of them, add --rounds {len(lines)}")
    return list(lines.values())[:rounds]
