"""A seat is how the referee reaches an agent: in this process, or in one of the agent's own."""

import sys
from collections import OrderedDict
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, Protocol

import psutil

from arena.discovery.recipe import Recipe, prepared_game
from arena.isolation import Isolation
from arena.isolation.forfeit import Forfeit, plugin_traceback
from arena.isolation.guest import Guest
from arena.isolation.output import Output
from arena.limits import STARTUP_TIME
from arena.match.figures import clean_figures
from arena.match.player import Player, Prompt, Seeds
from arena.match.spec import Contestant
from arena.processes.alarm import alarm
from arena.processes.deadline import Deadline

MAX_RESIDENTS = 10
_LOW_MEMORY_PERCENT = 80


class Answer(NamedTuple):
    move: str
    figures: dict[str, Any]
    seconds: float
    charged: float
    """The seconds less those spent waiting for a core."""
    trace: Any


class Seat(Protocol):
    """`start` and `choose` raise Forfeit. `finish` is always called, and returns the output."""

    def start(self, seat: int, seeds: Seeds) -> None: ...

    def choose(self, prompt: Prompt, seconds: float, lateness: str) -> Answer: ...

    def finish(self, payoffs: Sequence[float] | None) -> str | None: ...


def read_answer(reply: object, deadline: Deadline) -> Answer:
    seconds, charged = deadline.elapsed(), deadline.charged()
    if not (isinstance(reply, dict) and isinstance(reply.get("move"), str)):
        raise Forfeit("illegal", "sent a reply with no move in it")
    figures = clean_figures(reply.get("stats"))
    return Answer(reply["move"], figures, seconds, charged, reply.get("trace"))


class LocalSeat:
    """Calls the agent directly. Only the alarm protects the caller."""

    def __init__(self, game: Recipe, contestant: Contestant) -> None:
        self._game = game
        self._contestant = contestant
        self._output = Output()
        self._player: Player | None = None

    def start(self, seat: int, seeds: Seeds) -> None:
        self._player = Player(self._game, self._contestant.agent, seat, seeds)
        self._off_the_clock(self._player.start)

    def choose(self, prompt: Prompt, seconds: float, lateness: str) -> Answer:
        assert self._player is not None
        deadline = Deadline(seconds)
        return read_answer(self._call(deadline, lateness, self._player.choose, prompt), deadline)

    def finish(self, payoffs: Sequence[float] | None) -> str | None:
        try:
            if self._player is not None:
                self._off_the_clock(self._player.finish, payoffs)
        except Forfeit as failure:
            self._output.write(_afterword(failure))
        return self._output.take()

    def _off_the_clock(self, method: Callable[..., Any], *arguments: Any) -> None:
        seconds = self._contestant.limits.startup_time or STARTUP_TIME
        lateness = f"took over {seconds:g} s off the clock (--startup-time)"
        self._call(Deadline(seconds), lateness, method, *arguments)

    def _call(
        self, deadline: Deadline, lateness: str, method: Callable[..., Any], *arguments: Any
    ) -> Any:
        streams = sys.stdout, sys.stderr
        sys.stdout = sys.stderr = self._output
        alarm.deadline = deadline
        try:
            value = method(*arguments)
            if alarm.is_due():
                raise Forfeit("timeout", lateness)
            return value
        except BaseException as error:
            is_late, alarm.deadline = alarm.is_due(), None
            if isinstance(error, KeyboardInterrupt) and not alarm.is_installed:
                raise
            if is_late and not isinstance(error, Forfeit):
                raise Forfeit("timeout", lateness, plugin_traceback(error)) from None
            raise Forfeit.from_exception(error) from None
        finally:
            alarm.deadline = None
            sys.stdout, sys.stderr = streams


class ProcessSeat:
    """Talks to the entrant's own process, which waits among the residents between matches."""

    def __init__(self, game: Recipe, contestant: Contestant, *, sandboxed: bool) -> None:
        self._key = game, contestant, sandboxed
        self._guest: Guest | None = None

    def start(self, seat: int, seeds: Seeds) -> None:
        game, contestant, sandboxed = self._key
        self._guest = _residents.pop(self._key, None)
        if self._guest is None or self._guest.has_ended:
            _make_room()
            sources = game.source, contestant.agent.source
            guest = Guest(sources, contestant.limits, sandboxed=sandboxed)
            self._guest = None
            guest.boot(game)
            self._guest = guest
        self._guest.set_up("start", contestant.agent, seat, seeds)

    def choose(self, prompt: Prompt, seconds: float, lateness: str) -> Answer:
        assert self._guest is not None
        deadline = self._guest.deadline(seconds)
        return read_answer(self._guest.ask(deadline, lateness, "choose", prompt), deadline)

    def finish(self, payoffs: Sequence[float] | None) -> str | None:
        guest, afterword = self._guest, ""
        if guest is None:
            return None
        try:
            is_idle = guest.is_alive and guest.set_up("finish", payoffs) is True
        except Forfeit as failure:
            is_idle, afterword = False, _afterword(failure)
        if is_idle and not guest.is_bloated and not self._may_remember_secrets():
            _residents[self._key] = guest
        else:
            guest.close()
        return (guest.output() or "") + afterword or None

    def _may_remember_secrets(self) -> bool:
        """Seatings share their cards and dice, so the sandbox lets no drop-in see them twice."""
        game, contestant, sandboxed = self._key
        is_suspect = sandboxed and contestant.agent.source.is_drop_in
        return is_suspect and prepared_game(game, "referee").chance


def take_seat(game: Recipe, contestant: Contestant, isolation: Isolation) -> Seat:
    if isolation == "none":
        return LocalSeat(game, contestant)
    return ProcessSeat(game, contestant, sandboxed=isolation == "sandbox")


_residents: OrderedDict[tuple[Recipe, Contestant, bool], Guest] = OrderedDict()
"""The idle processes, the longest unused first."""


def dismiss_residents() -> None:
    while _residents:
        _residents.popitem()[1].close()


def _make_room() -> None:
    while len(_residents) >= MAX_RESIDENTS or (
        _residents and psutil.virtual_memory().percent > _LOW_MEMORY_PERCENT
    ):
        _residents.popitem(last=False)[1].close()


def _afterword(failure: Forfeit) -> str:
    """A failure after the result is known changes nothing, but its author should see it."""
    return f"\n[after the match: {failure.message}]\n{failure.traceback or ''}"
