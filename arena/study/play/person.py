"""A person's seat. Like any seat it gets only move requests, so it can't show a secret."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from random import Random
from time import perf_counter
from typing import Any, NamedTuple

from arena.api.errors import UsageError
from arena.api.turn import Seen
from arena.discovery.spec import build_trusted, prepared_game
from arena.match.clock import Clock
from arena.match.local_seat import LocalSeat
from arena.match.player import MoveRequest, News, Seeds
from arena.match.seats import MoveReply
from arena.match.spec import MatchSpec
from arena.match.stats import NO_STATS, named
from arena.match.steps import read_among
from arena.process.deadline import Allowance
from arena.process.forfeit import Forfeit
from arena.report.labels import rounded
from arena.study.play.takeback import Takeback

_UNLIMITED = Allowance(math.inf, "")


class PersonLeft(BaseException):
    """The person has left. It passes through the referee, so the match gets no result."""


class Hint(NamedTuple):
    advisor: str
    move: str
    value: float | None

    def __str__(self) -> str:
        worth = "" if self.value is None else f", worth {self.value:.2f}"
        return f"Hint from {self.advisor}: {rounded(self.move)}{worth}"


class Person(ABC):
    """A subclass shows the game and takes the moves. The seat's own agent gives the hints."""

    def __init__(self, spec: MatchSpec, seat: int) -> None:
        self.history: tuple[Seen, ...] = ()
        self.game = prepared_game(spec.game, "agent")
        self.seat, self.labels = seat, [each.label for each in spec.seats]
        self._game_spec, self._advisor = spec.game, spec.seats[seat]
        self._moves = self._hints = self._takebacks = 0
        self._is_catching_up = False

    @abstractmethod
    def show(self, news: Sequence[Seen], view: Any) -> None:
        """Show a view, and the end of `history` that the person has not yet seen."""

    @abstractmethod
    def decide(self, request: MoveRequest) -> Any:
        """Wait for the person's move. It may raise Resignation, PersonLeft or Takeback."""

    def start(self, seat: int, seeds: Seeds) -> None:
        self._seeds, self.history = seeds, ()

    def choose(self, request: MoveRequest, allowance: Allowance) -> MoveReply:
        """A person may think for as long as they like."""
        self.history += (news := tuple(map(Seen._make, request.news)))
        self.show(() if self._is_catching_up else news, request.view)
        self._is_catching_up = False
        began = perf_counter()
        move = self.decide(request)
        self._moves += 1
        thought = perf_counter() - began
        return MoveReply(move, NO_STATS, (thought, thought, 0))

    def take_output(self) -> str | None:
        return None

    def finish(self, payoffs: Sequence[float] | None, news: News = ()) -> str | None:
        """The match's log records any hints and takebacks."""
        helped = self._hints or self._takebacks
        return f"hints: {self._hints}, moves taken back: {self._takebacks}" if helped else None

    def read(self, text: str, request: MoveRequest) -> Any:
        """The legal move that the person has written. Raises ValueError if there is none."""
        game = self.game
        if game.hidden or game.simultaneous:
            # A state that is made up from the view has no secret for `read_move` to give away.
            return read_among(
                game, request.moves, text, lambda: game.sample(request.view, Random(0))
            )
        return game.read_move(request.view, text)

    def hint(self, request: MoveRequest) -> Hint:
        """The advisor is told what the person has been told, and no more."""
        build_trusted(self._advisor.agent).prepare(self.game)
        seat, name = LocalSeat(self._game_spec, self._advisor), self._advisor.agent.text
        budget = Clock(self._advisor.limits).budget
        try:
            seat.start(self.seat, self._seeds)
            reply = seat.choose(request._replace(news=self.history, budget=budget), _UNLIMITED)
        except Forfeit as failure:
            raise UsageError(f"No hint: {name} failed: {failure}") from None
        finally:
            seat.finish(None)
        self._hints += 1
        return Hint(name, self.game.move_text(reply.move), named(reply.stats)["value"])

    @property
    def objection_to_undo(self) -> str | None:
        if self.game.hidden:
            return "There is no undo in a game with secrets: you'd keep what you saw."
        return None if self._moves else "You have made no move to take back."

    def takeback(self) -> Takeback:
        """What `decide` raises to take the last move back."""
        if objection := self.objection_to_undo:
            raise UsageError(objection)
        self._moves -= 1
        self._takebacks += 1
        self._is_catching_up = True
        return Takeback()
