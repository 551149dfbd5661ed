"""A person's match in the terminal."""

import textwrap
from collections.abc import Sequence
from typing import Any, NamedTuple, TextIO

from arena.api.box import Box, point_text
from arena.api.errors import ArenaError, UsageError, usage_error
from arena.api.game import CHANCE
from arena.api.turn import Seen
from arena.match.player import MoveRequest
from arena.match.steps import Opening
from arena.process.forfeit import Resignation
from arena.report.labels import rounded
from arena.study.analysis import flags_for
from arena.study.play.match import PersonsMatch
from arena.study.play.person import Person, PersonLeft
from arena.text.escaping import printable

_COMMANDS = "Type a move, or one of: moves, hint, undo, resign, quit."
_WIDTH = 80
_FEW_MOVES = 12
_MANY_MOVES = 400
_GLUE = "\N{NO-BREAK SPACE}"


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


def play_at(console: Console, match: PersonsMatch) -> int | None:
    """Returns the stored match's id, or None if the person left."""
    person = TerminalPerson(console, match)
    console.say(f"You have seat {match.seat} in {match.spec.game.text}. {_COMMANDS}")
    try:
        stored, record = match.play(person)
    except (PersonLeft, KeyboardInterrupt) as reason:
        reached = Opening(match.spec.opening.position, tuple(seen.move for seen in person.history))
        console.draw("\nThe match is unfinished, and is not stored.")
        if reached.moves and not person.game.hidden:
            console.draw(f"To go on from here, add: {flags_for(reached)}")
        if isinstance(reason, EndOfInput):
            raise ArenaError(
                "the input ended before the match did", hint="type `quit` to leave"
            ) from None
        if isinstance(reason, PersonLeft):
            return None
        raise
    if record.ending == "error":
        raise ArenaError(
            f"the game failed: {record.logs[0].message}", hint=f"see `arena show {stored}`"
        )
    for result in record.results:
        forfeit = f" ({result.forfeit})" if result.forfeit else ""
        outcome = f"{result.outcome}{forfeit}, " if person.game.players > 1 else ""
        console.say(f"{result.agent}: {outcome}payoff {result.payoff:g}")
    console.say(f"Stored as match {stored}; `arena show {stored}` replays it.")
    return stored


class TerminalPerson(Person):
    def __init__(self, console: Console, match: PersonsMatch) -> None:
        super().__init__(match.spec, match.seat)
        self._console = console

    def show(self, news: Sequence[Seen], view: Any) -> None:
        for mover, move in news:
            if mover != self.seat:
                who = "chance" if mover == CHANCE else self.labels[mover]
                self._console.say(f"{who}: {rounded(move)}")
        self._console.draw(f"\n{self.game.draw_view(view)}\n")

    def decide(self, request: MoveRequest) -> Any:
        """A move wins over a command of the same name, unless that comes after `/`."""
        if isinstance(request.moves, Box) or len(request.moves) <= _FEW_MOVES:
            self._list(request.moves)
        while True:
            text = self._console.ask("Your move> ")
            try:
                return self.read(text, request)
            except ValueError as error:
                mistake = usage_error(error).problem
            try:
                self._obey(text.lower().removeprefix("/"), request, mistake)
            except UsageError as refusal:
                self._console.say(str(refusal))

    def _obey(self, command: str, request: MoveRequest, mistake: str) -> None:
        match command:
            case "hint":
                self._console.say(str(self.hint(request)))
            case "undo":
                takeback = self.takeback()
                self._console.say("Your last move is taken back.")
                raise takeback
            case "resign":
                raise Resignation
            case "quit" | "exit":
                raise PersonLeft
            case "moves":
                self._list(request.moves)
            case "" | "help" | "?":
                self._console.say(_COMMANDS)
            case _:
                self._console.say(f"{mistake}.")
                self._list(request.moves)

    def _list(self, moves: Sequence[Any]) -> None:
        if isinstance(moves, Box):
            listed = f"from {point_text(moves.low)} to {point_text(moves.high)}"
        else:
            texts = [self.game.move_text(move) for move in moves[:_MANY_MOVES]]
            gap = " | " if any(" " in text for text in texts) else " "
            listed = gap.join(text.replace(" ", _GLUE) for text in texts)
            if len(moves) > len(texts):
                listed += f" and {len(moves) - len(texts):,} more"
        self._console.say(f"Legal moves: {listed}")
