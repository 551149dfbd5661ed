"""Asking an agent about a position."""

import math
import shlex
import sys
from collections.abc import Sequence
from os import PathLike
from typing import Any

from arena.discovery.catalog import Catalog
from arena.discovery.recipe import Recipe, build_trusted, prepared_game
from arena.errors import ArenaError, UsageError
from arena.game import CHANCE, AnyGame, find_move, legal_moves
from arena.isolation import Isolation
from arena.isolation.forfeit import Forfeit
from arena.limits import Limits, settle_limits
from arena.match.clock import Clock
from arena.match.figures import path_text
from arena.match.player import Prompt, Seeds
from arena.match.seats import Answer, take_seat
from arena.match.spec import Contestant, derive_seed
from arena.positions import read_opening
from arena.replay import Opening, movers, reach, seen_by
from arena.text import printable
from arena.turn import Stats
from arena_db.records import Row


def analyse(
    game: str,
    agent: str,
    *,
    position: str | None = None,
    moves: str = "",
    limits: Limits | None = None,
    seed: int = 0,
    plugins: Sequence[str | PathLike[str]] = (),
) -> Row:
    """An agent's move in one position, with its search's figures."""
    catalog = Catalog(plugins).warn_of_failures()
    analyst = Analyst.find(catalog, game, agent, limits or Limits(), seed=seed)
    return analyst.analyse(read_opening(analyst.game, position, moves))


class Analyst:
    """An agent at a board. Each question goes to a new instance, so no answer depends on another.

    An installed agent runs in this process with no watchdog, and a drop-in in its own.
    """

    def __init__(
        self,
        game: Recipe,
        agent: Recipe,
        limits: Limits,
        *,
        seed: int = 0,
        isolation: Isolation | None = None,
    ) -> None:
        self.game: AnyGame = prepared_game(game, "referee")
        if not agent.source.is_drop_in:
            build_trusted(agent).prepare(self.game)
        self._recipe = game
        self._contestant = Contestant(agent.text, agent, settle_limits(self.game, limits))
        self._seeds = Seeds(*(derive_seed(seed, use) for use in Seeds._fields))
        self._isolation: Isolation = isolation or ("process" if agent.source.is_drop_in else "none")
        self._is_patient = self._isolation == "none" and not limits.watchdog

    @classmethod
    def find(
        cls, catalog: Catalog, game: str, agent: str, limits: Limits, **terms: Any
    ) -> "Analyst":
        recipe = catalog.recipe("game", game)
        return cls(recipe, catalog.player(agent, prepared_game(recipe, "referee")), limits, **terms)

    def analyse(self, opening: Opening) -> Row:
        answer = self.ask(opening)
        figures = {name: answer.figures.get(name) for name in Stats.__slots__}
        return {"move": answer.move, **figures, "seconds": answer.seconds}

    def ask(self, opening: Opening, *, seat: int | None = None, traced: bool = False) -> Answer:
        """The answer of the seat to move; at a simultaneous node, of `seat` or else the first."""
        game, clock = self.game, Clock(self._contestant.limits)
        state, steps = reach(game, opening)
        seat = seat_to_move(game, state) if seat is None else seat
        moves = legal_moves(game, state, seat)
        news = tuple(seen for taken in steps for seen in seen_by(game, taken, seat))
        prompt = Prompt(game.view(state, seat), moves, news, clock.budget(), traced)
        seconds, lateness = clock.allowance()
        chair = take_seat(self._recipe, self._contestant, self._isolation)
        try:
            chair.start(seat, self._seeds)
            answer = chair.choose(prompt, math.inf if self._is_patient else seconds, lateness)
            find_move(game, moves, answer.move, exact=True)
        except (Forfeit, UsageError) as failure:
            raise ArenaError(f"{self._contestant.label} failed: {failure}") from None
        finally:
            sys.stderr.write(printable(chair.finish(None) or "", lines=True))
        return answer


def flags_for(opening: Opening) -> str:
    """A position as a command line gives it."""
    position = [] if opening.position is None else ["--position", opening.position]
    return shlex.join([*position, "--moves", path_text(list(opening.moves)) or ""])


def seat_to_move(game: AnyGame, state: Any) -> int:
    """Refuses a position in which no agent has a choice to make."""
    if game.is_over(state):
        payoffs = ", ".join(f"{payoff:g}" for payoff in game.payoffs(state))
        raise UsageError(f"the game is over here (payoffs {payoffs}); give an earlier position")
    seat = movers(game, state)[0]
    if seat == CHANCE:
        outcomes = " ".join(map(game.move_text, game.moves(state)[:8]))
        raise UsageError(f"chance moves next here; add its outcome to --moves, such as {outcomes}")
    return seat
