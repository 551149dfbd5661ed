"""A person's seat. Like any seat it gets only move requests, so it can't show a secret."""

import math
import textwrap
from collections.abc import Iterable, Sequence
from time import monotonic
from typing import Any, NamedTuple, TextIO

from arena.api.box import Box, point_text
from arena.api.errors import usage_error
from arena.api.game import CHANCE, find_move
from arena.api.turn import Seen
from arena.discovery.spec import Spec, build_trusted, prepared_game
from arena.match.clock import Clock
from arena.match.local_seat import LocalSeat
from arena.match.player import MoveRequest, News, Seeds
from arena.match.seats import MoveReply
from arena.match.spec import ResolvedEntrant
from arena.match.stats import NO_STATS, named
from arena.process.deadline import Allowance
from arena.process.forfeit import Forfeit, Resignation
from arena.study.play.takeback import Takeback
from arena.text.escaping import printable

COMMANDS = "Type a move, or one of: moves, hint, undo, resign, quit."

_UNLIMITED = Allowance(math.inf, "")
_WIDTH = 80
_FEW_MOVES = 12
_MANY_MOVES = 400
_GLUE = "\N{NO-BREAK SPACE}"


class PersonLeft(BaseException):
    """The person has left. It passes through the referee, so the match gets no result."""


class EndOfInput(PersonLeft):
    pass


class Console(NamedTuple):
    keys: TextIO
    screen: TextIO

    def draw(self, text: str) -> None:
        print(printable(text, lines=True), file=self.screen, flush=True)

    def say(self, text: str) -> None:
        self.draw(textwrap.fill(text, _WIDTH, break_on_hyphens=False).replace(_GLUE, " "))

    def ask(self, question: str) -> str:
        print(question, end="", file=self.screen, flush=True)
        line = self.keys.readline()
        if not (line and self.keys.isatty()):
            self.draw("")
        if not line:
            raise EndOfInput
        return line.strip()


class Person:
    """`advisor` is the agent that gives the hints."""

    def __init__(
        self, console: Console, game: Spec, advisor: ResolvedEntrant, labels: Sequence[str]
    ) -> None:
        self.history: tuple[Seen, ...] = ()
        self._console, self._game_spec, self._advisor, self._labels = console, game, advisor, labels
        self._game = prepared_game(game, "agent")
        self._moves = self._hints = self._takebacks = 0
        self._is_catching_up = False

    def start(self, seat: int, seeds: Seeds) -> None:
        self._seat, self._seeds, self.history = seat, seeds, ()

    def choose(self, request: MoveRequest, allowance: Allowance) -> MoveReply:
        """A person may think for as long as they like."""
        self.history += (news := tuple(map(Seen._make, request.news)))
        self.show(() if self._is_catching_up else news, request.view)
        self._is_catching_up = False
        if isinstance(request.moves, Box) or len(request.moves) <= _FEW_MOVES:
            self._list(request.moves)
        began = monotonic()
        while (move := self._interpret(self._console.ask("Your move> "), request)) is None:
            pass
        self._moves += 1
        thought = monotonic() - began
        return MoveReply(move[0], NO_STATS, (thought, thought, 0))

    def finish(self, payoffs: Sequence[float] | None, news: News = ()) -> str | None:
        """The match's log records any hints and takebacks."""
        helped = self._hints or self._takebacks
        return f"hints: {self._hints}, moves taken back: {self._takebacks}" if helped else None

    def show(self, news: Iterable[Seen], view: Any) -> None:
        for mover, move in news:
            if mover != self._seat:
                self._console.say(f"{'chance' if mover == CHANCE else self._labels[mover]}: {move}")
        self._console.draw(f"\n{self._game.draw_view(view)}\n")

    def _interpret(self, text: str, request: MoveRequest) -> tuple[Any] | None:
        """The move that a line names, in a tuple. A move wins over a command, unless after `/`."""
        try:
            return (self._read(text, request),)
        except ValueError as error:
            mistake = usage_error(error).problem
        match text.lower().removeprefix("/"):
            case "hint":
                self._hint(request)
            case "undo":
                self._undo()
            case "resign":
                raise Resignation
            case "quit" | "exit":
                raise PersonLeft
            case "moves":
                self._list(request.moves)
            case "" | "help" | "?":
                self._console.say(COMMANDS)
            case _:
                self._console.say(f"{mistake}.")
                self._list(request.moves)
        return None

    def _read(self, text: str, request: MoveRequest) -> Any:
        game = self._game
        if game.hidden or game.simultaneous:  # `read_move` needs a state in which one seat moves.
            return find_move(game, request.moves, text, exact=False)
        return game.read_move(request.view, text)

    def _list(self, moves: Sequence[Any]) -> None:
        if isinstance(moves, Box):
            listed = f"from {point_text(moves.low)} to {point_text(moves.high)}"
        else:
            texts = [self._game.move_text(move) for move in moves[:_MANY_MOVES]]
            gap = " | " if any(" " in text for text in texts) else " "
            listed = gap.join(text.replace(" ", _GLUE) for text in texts)
            if len(moves) > len(texts):
                listed += f" and {len(moves) - len(texts):,} more"
        self._console.say(f"Legal moves: {listed}")

    def _hint(self, request: MoveRequest) -> None:
        """The advisor is told what the person has been told, and no more."""
        build_trusted(self._advisor.agent).prepare(self._game)
        seat, budget = (
            LocalSeat(self._game_spec, self._advisor),
            Clock(self._advisor.limits).budget,
        )
        try:
            seat.start(self._seat, self._seeds)
            reply = seat.choose(request._replace(news=self.history, budget=budget), _UNLIMITED)
        except Forfeit as failure:
            self._console.say(f"No hint: {self._advisor.agent.text} failed: {failure}")
            return
        finally:
            seat.finish(None)
        self._hints += 1
        value = named(reply.stats)["value"]
        worth = "" if value is None else f", worth {value:.2f}"
        self._console.say(
            f"Hint from {self._advisor.agent.text}: {self._game.move_text(reply.move)}{worth}"
        )

    def _undo(self) -> None:
        if self._game.hidden:
            self._console.say("There is no undo in a game with secrets: you'd keep what you saw.")
        elif not self._moves:
            self._console.say("You have made no move to take back.")
        else:
            self._console.say("Your last move is taken back.")
            self._moves -= 1
            self._takebacks += 1
            self._is_catching_up = True
            raise Takeback
