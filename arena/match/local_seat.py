"""A seat whose agent runs in this process. Only the alarm protects the caller."""

import sys
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from typing import Any, TextIO

from arena.discovery.home import home_of
from arena.discovery.spec import Spec
from arena.match.generators import States, swap_generators
from arena.match.late_failures import note_after_match
from arena.match.player import MoveRequest, News, Player, Seeds
from arena.match.seats import MoveReply, legal_move
from arena.match.spec import ResolvedEntrant
from arena.process.agent_process import start_up_allowance
from arena.process.alarm import alarm
from arena.process.deadline import Allowance, Timing
from arena.process.forfeit import Forfeit
from arena.process.output import Output, OutputStream, flush_replaced
from arena.text.tracebacks import plugin_traceback


class LocalSeat:
    """The agent has its own folder and its own global generators, as in a process of its own."""

    def __init__(self, game: Spec, entrant: ResolvedEntrant) -> None:
        self._agent = entrant.agent
        self._is_bundled = entrant.agent.is_bundled
        self._player = Player(game, entrant.agent, entrant.limits.cpu_time)
        self._start_up = start_up_allowance(entrant.limits.startup_time)
        self._output = Output()
        self._given_streams = OutputStream(self._output), OutputStream(self._output)
        self._streams: tuple[TextIO, TextIO] = self._given_streams
        self._generators: States | None = None
        alarm.begin_match()

    def start(self, seat: int, seeds: Seeds) -> None:
        self._call(self._start_up, self._player.start, seat, seeds)

    def choose(self, request: MoveRequest, allowance: Allowance) -> MoveReply:
        (chosen, stats, trace), timing = self._call(allowance, self._player.choose, *request)
        return MoveReply(legal_move(request.moves, chosen), stats, timing, trace)

    def take_output(self) -> str | None:
        return self._output.take()

    def finish(self, payoffs: Sequence[float] | None, news: News = ()) -> str | None:
        try:
            self._call(self._start_up, self._player.finish, payoffs, news)
        except Forfeit as failure:
            self._output.write(note_after_match(failure))
        return self._output.take()

    def _call(
        self, allowance: Allowance, method: Callable[..., Any], *arguments: Any
    ) -> tuple[Any, Timing]:
        if self._is_bundled:
            return self._timed(allowance, method, arguments)
        with ExitStack() as stack:
            if self._agent.source.is_drop_in:
                try:
                    (home := home_of(self._agent.source)).watch(self._agent.files)
                    stack.enter_context(home)
                except OSError as error:
                    raise Forfeit.from_exception(error) from None
            others = swap_generators(self._generators)
            try:
                return self._timed(allowance, method, arguments)
            finally:
                self._generators = swap_generators(others)

    def _timed(
        self, allowance: Allowance, method: Callable[..., Any], arguments: Sequence[Any]
    ) -> tuple[Any, Timing]:
        streams = sys.stdout, sys.stderr
        sys.stdout, sys.stderr = self._streams
        deadline = alarm.deadline = alarm.new_deadline(allowance)
        try:
            value = method(*arguments)
            lateness, alarm.deadline = alarm.lateness(), None
        except BaseException as error:
            lateness, alarm.deadline = alarm.lateness(), None
            if isinstance(error, KeyboardInterrupt) and not alarm.is_installed:
                raise
            if lateness and not isinstance(error, Forfeit):
                forfeit = Forfeit("timeout", lateness, plugin_traceback(error))
            else:
                forfeit = Forfeit.from_exception(error)
        else:
            timing, excess = deadline.end()
            if not (lateness := lateness or excess) or alarm.is_debugging:
                return value, timing
            forfeit = Forfeit("timeout", lateness)
        finally:
            alarm.deadline = None
            flush_replaced(*self._given_streams)
            self._streams = sys.stdout, sys.stderr  # The agent may have replaced them.
            sys.stdout, sys.stderr = streams
        if lateness:
            alarm.kill_processes_of(deadline)
        raise forfeit
