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
from arena.tournament.books import Entry, entries_in
from arena.tournament.plan import Plan
from arena.tournament.positions import read_line
from arena.tournament.random_openings import random_openings

MAX_BOOK_BYTES = 2**30
SHORT_BOOK = 300
"""A book of fewer entries is checked whole, and a longer one only as far as it is played."""

log = logging.getLogger("arena")


def openings_of(plan: Plan, game: AnyGame) -> Iterator[Opening]:
    """The opening of each round of a resolved plan, without end."""
    if plan.openings:
        return cycle(_book_openings(game, plan.openings))
    rng = Random(derive_seed(plan.seed or 0, "openings"))
    return random_openings(game, plan.opening_plies or 0, rng)


class RoundOpenings:
    """Finds a round's opening. It goes on from the last one asked for, as rounds mostly rise."""

    def __init__(self, plan: Plan, game: AnyGame) -> None:
        self._plan, self._game = plan, game
        self._round, self._opening = 0, Opening()
        self._coming = enumerate(openings_of(plan, game), 1)

    def of(self, round_: int) -> Opening:
        if round_ < self._round:
            self._round, self._coming = 0, enumerate(openings_of(self._plan, self._game), 1)
        while self._round < round_:
            self._round, self._opening = next(self._coming)
        return self._opening


def read_listed(game: AnyGame, line: str) -> Opening:
    """The opening that a line gives. One that ends the game is refused."""
    if game.is_over(reach(game, opening := read_line(game, line))[0]):
        raise UsageError(f"the opening {line[:100]!r} ends the game", hint="remove it")
    return opening


def _book_openings(game: AnyGame, lines: Sequence[str]) -> Iterator[Opening]:
    """A stored plan's distinct openings. Its later lines may be parsed here for the first time."""
    seen: set[Opening] = set()
    for line in lines:
        try:
            opening = read_listed(game, line)
        except UsageError as error:
            if not seen:
                raise
            log.warning(f"the book's entry {line[:60]!r} is left out: {error.problem}")
            continue
        if opening not in seen:
            seen.add(opening)
            yield opening


def read_book(game: AnyGame, path: Path, rounds: int, *, may_end_early: bool) -> list[str]:
    """A line for each of a file's first distinct openings, as many as so many rounds play.

    If the tournament `may_end_early`, its later lines are not parsed until they are played.
    """
    entries = entries_in(game, path, MAX_BOOK_BYTES)
    head = list(islice(entries, SHORT_BOOK))
    is_short = len(head) < SHORT_BOOK
    distinct = _distinct(chain(head, entries))
    to_parse = min(rounds, SHORT_BOOK) if may_end_early else rounds
    lines = _parse_until(game, distinct, SHORT_BOOK if is_short else to_parse)
    if rounds == 1 and not is_short:
        log.warning("a round plays one opening; for more of the book, raise --rounds")
    elif rounds == 1 < len(lines):
        log.warning(f"a round plays one opening; for all of them, add --rounds {len(lines)}")
    return list(islice(chain(lines, (entry.text for entry in distinct)), rounds))


def _distinct(entries: Iterator[Entry]) -> Iterator[Entry]:
    seen = set()
    for entry in entries:
        if entry.text not in seen:
            seen.add(entry.text)
            yield entry


def _parse_until(game: AnyGame, entries: Iterator[Entry], count: int) -> list[str]:
    """Take entries until they have given so many distinct openings, and return a line for each."""
    lines: dict[Opening, str] = {}
    # Thousands of games take a while. The bar shows only then, and only on a terminal.
    with tqdm(total=count, unit=" opening", delay=1, disable=None, leave=False) as bar:
        for entry in entries:
            if game.is_over(reach(game, opening := entry.read(game))[0]):
                raise UsageError(
                    f"{entry.place}: {entry.text[:100]!r} ends the game", hint="remove it"
                )
            lines.setdefault(opening, entry.text)
            bar.update(len(lines) - bar.n)
            if len(lines) == count:
                break
    return list(lines.values())
