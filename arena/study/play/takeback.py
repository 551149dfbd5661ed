"""Undo. The referee starts again with the same dice, and each seat repeats its earlier moves."""

from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

from arena.match.player import MoveRequest, News, Seeds
from arena.match.seats import MoveReply, Seat
from arena.process.deadline import Allowance
from arena.process.forfeit import Forfeit
from arena.process.output import Output


class Answer(NamedTuple):
    seat: int
    reply: MoveReply | Forfeit
    printed: str | None


Script = list[Answer]
"""Every seat's answers so far, in the order in which they were given."""


class Takeback(BaseException):
    """Passes through the referee, which takes any ordinary exception for the game's fault."""


def take_back(script: Script, seat: int) -> None:
    """Drop a seat's last answer, and all that followed it."""
    while script.pop().seat != seat:
        pass


class ScriptedSeat:
    """Gives a seat's answers from the script while they last, then asks it and writes them down."""

    def __init__(self, seat: Seat, index: int, script: Script) -> None:
        self._seat, self._index, self._script = seat, index, script
        self._earlier = deque(answer for answer in script if answer.seat == index)
        self._output = Output()
        self._missed: list[tuple[int, str]] = []

    def start(self, seat: int, seeds: Seeds) -> None:
        self._seat.start(seat, seeds)

    def choose(self, request: MoveRequest, allowance: Allowance) -> MoveReply:
        self._missed += request.news
        if self._earlier:
            _, reply, printed = self._earlier.popleft()
        else:
            request, self._missed = request._replace(news=self._missed), []
            try:
                reply = self._seat.choose(request, allowance)
            except Forfeit as forfeit:
                reply = forfeit
            printed = self._seat.take_output()
            self._script.append(Answer(self._index, reply, printed))
        self._output.write(printed or "")
        if isinstance(reply, Forfeit):
            raise reply
        return reply

    def take_output(self) -> str | None:
        return self._output.take()

    def finish(self, payoffs: Sequence[float] | None, news: News = ()) -> str | None:
        self._output.write(self._seat.finish(payoffs, [*self._missed, *news]) or "")
        return self.take_output()
