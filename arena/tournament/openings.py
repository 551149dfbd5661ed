"""A tournament's openings, one for each round: from a list or a file, or else at random."""

import logging
from collections.abc import Iterator, Sequence
from itertools import cycle
from pathlib import Path
from random import Random

from arena.api.errors import UsageError
from arena.api.game import AnyGame
from arena.match.spec import derive_seed
from arena.match.steps import Opening, reach
from arena.text.files import read_text
from arena.tournament.plan import Plan
from arena.tournament.positions import read_line, read_positions
from arena.tournament.random_openings import random_openings

log = logging.getLogger("arena")


def openings_of(plan: Plan, game: AnyGame) -> Iterator[Opening]:
    """The opening of each round of a resolved plan, without end."""
    if plan.openings:
        return cycle(listed_openings(game, plan.openings))
    rng = Random(derive_seed(plan.seed or 0, "openings"))
    return random_openings(game, plan.opening_plies or 0, rng)


def listed_openings(game: AnyGame, lines: Sequence[str]) -> list[Opening]:
    """The distinct openings that some lines give. One that ends the game is refused."""
    openings = [read_line(game, line) for line in lines]
    for line, opening in zip(lines, openings, strict=True):
        if game.is_over(reach(game, opening)[0]):
            raise UsageError(f"the opening {line[:100]!r} ends the game", hint="remove it")
    return list(dict.fromkeys(openings))


def read_book(game: AnyGame, path: Path, rounds: int) -> list[str]:
    """The lines of a file of openings that so many rounds use: one for each distinct opening."""
    lines = {opening: line for line, opening in read_positions(game, path)}
    for opening, line in lines.items():
        if game.is_over(reach(game, opening)[0]):
            written = enumerate(read_text(path).split("\n"), 1)
            number = next(number for number, text in written if text.strip().startswith(line))
            raise UsageError(
                f"{path}, line {number}: {line[:100]!r} ends the game", hint="remove it"
            )
    if rounds == 1 < len(lines):
        log.warning(f"a round plays one opening; for all of them, add --rounds {len(lines)}")
    return list(lines.values())[:rounds]
