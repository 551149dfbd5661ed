"""Seats: the referee's handles on agents, in this process or in processes of their own."""

import sys
from collections import OrderedDict
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, Protocol

import psutil

from arena.api.limits import STARTUP_TIME
from arena.discovery.mounts import mounts_for
from arena.discovery.spec import Spec, prepared_game
from arena.match import agent_server
from arena.match.player import MoveRequest, Player, Seeds
from arena.match.spec import ResolvedEntrant
from arena.match.stats import clean_stats
from arena.process.agent_process import AgentProcess
from arena.process.alarm import alarm
from arena.process.deadline import Deadline
from arena.process.forfeit import Forfeit
from arena.process.isolation import Isolation
from arena.process.output import Output
from arena.text.tracebacks import plugin_traceback

MAX_POOLED = 10
_LOW_MEMORY_PERCENT = 80


class MoveReply(NamedTuple):
    move: str
    stats: dict[str, Any]
    seconds: float
    charged: float
    """The seconds less those spent waiting for a core."""
    trace: Any


class Seat(Protocol):
    """`start` and `choose` raise Forfeit. `finish` is always called, and returns the output."""

    def start(self, seat: int, seeds: Seeds) -> None: ...

    def choose(self, request: MoveRequest, seconds: float, lateness: str) -> MoveReply: ...

    def finish(self, payoffs: Sequence[float] | None) -> str | None: ...


def read_reply(reply: object, deadline: Deadline) -> MoveReply:
    seconds, charged = deadline.elapsed(), deadline.charged()
    if not (isinstance(reply, dict) and isinstance(reply.get("move"), str)):
        raise Forfeit("illegal", "sent a reply with no move in it")
    stats = clean_stats(reply.get("stats"))
    return MoveReply(reply["move"], stats, seconds, charged, reply.get("trace"))


class LocalSeat:
    """Calls the agent directly. Only the alarm protects the caller."""

    def __init__(self, game: Spec, entrant: ResolvedEntrant) -> None:
        self._game = game
        self._entrant = entrant
        self._output = Output()
        self._player: Player | None = None

    def start(self, seat: int, seeds: Seeds) -> None:
        self._player = Player(self._game, self._entrant.agent, seat, seeds)
        self._off_the_clock(self._player.start)

    def choose(self, request: MoveRequest, seconds: float, lateness: str) -> MoveReply:
        assert self._player is not None
        deadline = Deadline(seconds)
        return read_reply(self._call(deadline, lateness, self._player.choose, request), deadline)

    def finish(self, payoffs: Sequence[float] | None) -> str | None:
        try:
            if self._player is not None:
                self._off_the_clock(self._player.finish, payoffs)
        except Forfeit as failure:
            self._output.write(_note_after_match(failure))
        return self._output.take()

    def _off_the_clock(self, method: Callable[..., Any], *arguments: Any) -> None:
        seconds = self._entrant.limits.startup_time or STARTUP_TIME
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
    """Talks to the entrant's own process, which waits in the pool between matches."""

    def __init__(self, game: Spec, entrant: ResolvedEntrant, *, sandboxed: bool) -> None:
        self._key = game, entrant, sandboxed
        self._process: AgentProcess | None = None

    def start(self, seat: int, seeds: Seeds) -> None:
        game, entrant, sandboxed = self._key
        self._process = _pool.pop(self._key, None)
        if self._process is None or self._process.has_ended:
            _make_room()
            mounts = mounts_for([game.source, entrant.agent.source]) if sandboxed else None
            process = AgentProcess(agent_server.__name__, entrant.limits, mounts)
            self._process = None
            process.boot(game)
            self._process = process
        self._process.set_up("start", entrant.agent, seat, seeds)

    def choose(self, request: MoveRequest, seconds: float, lateness: str) -> MoveReply:
        assert self._process is not None
        deadline = self._process.deadline(seconds)
        return read_reply(self._process.ask(deadline, lateness, "choose", request), deadline)

    def finish(self, payoffs: Sequence[float] | None) -> str | None:
        process, note = self._process, ""
        if process is None:
            return None
        try:
            is_idle = process.is_alive and process.set_up("finish", payoffs) is True
        except Forfeit as failure:
            is_idle, note = False, _note_after_match(failure)
        if is_idle and not process.is_bloated and not self._may_remember_secrets():
            _pool[self._key] = process
        else:
            process.close()
        return (process.output() or "") + note or None

    def _may_remember_secrets(self) -> bool:
        """Seatings share their cards and dice, so the sandbox lets no drop-in see them twice."""
        game, entrant, sandboxed = self._key
        is_suspect = sandboxed and entrant.agent.source.is_drop_in
        return is_suspect and prepared_game(game, "referee").chance


def take_seat(game: Spec, entrant: ResolvedEntrant, isolation: Isolation) -> Seat:
    if isolation == "none":
        return LocalSeat(game, entrant)
    return ProcessSeat(game, entrant, sandboxed=isolation == "sandbox")


_pool: OrderedDict[tuple[Spec, ResolvedEntrant, bool], AgentProcess] = OrderedDict()
"""The idle processes, the longest unused first."""


def close_pool() -> None:
    while _pool:
        _pool.popitem()[1].close()


def _make_room() -> None:
    while len(_pool) >= MAX_POOLED or (
        _pool and psutil.virtual_memory().percent > _LOW_MEMORY_PERCENT
    ):
        _pool.popitem(last=False)[1].close()


def _note_after_match(failure: Forfeit) -> str:
    """A failure after the result is known changes nothing, but its author should see it."""
    return f"\n[after the match: {failure.message}]\n{failure.traceback or ''}"
