"""Undo. The referee starts again with the same dice, and each seat repeats what it said before."""

from collections import deque
from collections.abc import Sequence

from arena.isolation.forfeit import Forfeit
from arena.match.player import Prompt, Seeds
from arena.match.seats import Answer, Seat
from arena.turn import Seen

Script = list[tuple[int, Answer | Forfeit]]
"""Every seat's answers so far, in the order in which they were given."""


class Takeback(BaseException):
    """Passes through the referee, which takes any ordinary exception for the game's fault."""


def take_back(script: Script, seat: int) -> None:
    """Drop a seat's last answer, and all that followed it."""
    while script.pop()[0] != seat:
        pass


class ScriptedSeat:
    """Gives a seat's answers from the script while they last, then asks it and writes them down."""

    def __init__(self, seat: Seat, index: int, script: Script) -> None:
        self._seat, self._index, self._script = seat, index, script
        self._lines = deque(answer for speaker, answer in script if speaker == index)
        self._missed: tuple[Seen, ...] = ()

    def start(self, seat: int, seeds: Seeds) -> None:
        self._seat.start(seat, seeds)

    def choose(self, prompt: Prompt, seconds: float, lateness: str) -> Answer:
        self._missed += prompt.news
        if self._lines:
            answer = self._lines.popleft()
        else:
            prompt, self._missed = prompt._replace(news=self._missed), ()
            try:
                answer = self._seat.choose(prompt, seconds, lateness)
            except Forfeit as forfeit:
                answer = forfeit
            self._script.append((self._index, answer))
        if isinstance(answer, Forfeit):
            raise answer
        return answer

    def finish(self, payoffs: Sequence[float] | None) -> str | None:
        return self._seat.finish(payoffs)
