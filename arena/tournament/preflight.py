"""The parts of a new plan that can be judged only once its game is built."""

import logging
from dataclasses import replace
from pathlib import Path

from arena.errors import UsageError
from arena.game import AnyGame
from arena.positions import read_positions
from arena.replay import reach
from arena.text import read_text
from arena.tournament.fixtures import Fixtures
from arena.tournament.plan import Plan

log = logging.getLogger("arena")


def draw_up(plan: Plan) -> Fixtures:
    """A file of openings becomes its lines, so that the stored plan needs no file."""
    if plan.openings_file:
        fixtures = Fixtures.draw_up(replace(plan, openings_file=None, opening_plies=0))
        lines = _read_openings(fixtures.game, Path(plan.openings_file))
        if plan.rounds == 1 < len(lines):
            log.warning(f"a round plays one opening; for all of them, add --rounds {len(lines)}")
        fixtures = replace(fixtures, plan=replace(fixtures.plan, openings=lines[: plan.rounds]))
    else:
        fixtures = Fixtures.draw_up(plan)
    if plan.sprt:
        _check_testable(fixtures.game, plan.sprt.model)
    return fixtures


def _read_openings(game: AnyGame, path: Path) -> list[str]:
    """One line for each distinct opening."""
    lines = {opening: line for line, opening in read_positions(game, path)}
    for opening, line in lines.items():
        if game.is_over(reach(game, opening)[0]):
            written = enumerate(read_text(path).split("\n"), 1)
            number = next(number for number, text in written if text.strip().startswith(line))
            raise UsageError(f"{path}, line {number}: {line[:100]!r} ends the game; remove it")
    return list(lines.values())


def _check_testable(game: AnyGame, model: str) -> None:
    if game.players > 2:
        raise UsageError(
            f"a sequential test plays pairs, and {game.name} has {game.players} seats; "
            "play a fixed number of rounds with `arena run`"
        )
    if model == "logistic" and (game.ranked_by_payoff or game.players == 1):
        raise UsageError(f"{game.name} is ranked by payoff, not by wins; use --model normalized")
