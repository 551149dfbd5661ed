"""A worker: a process that referees matches, and the handle that keeps one running."""

import os
import pickle
from collections import deque
from collections.abc import Iterator, Sequence
from typing import IO

from arena.discovery.recipe import prepared_game
from arena.errors import ArenaError
from arena.isolation.forfeit import explain
from arena.match.referee import play_match
from arena.match.scoresheet import Scoresheet
from arena.match.spec import MatchSpec
from arena.processes.alarm import alarm
from arena.processes.child import Child, describe_exit, take_pipes
from arena_db.records import MatchRecord

ATTEMPTS = 3
"""A match that takes so many workers down with it ends as an error."""

_TIME_TO_EXIT = 0.5


class Worker:
    """Plays matches in a process of its own, and starts another if that one dies."""

    def __init__(self) -> None:
        self._child: Child | None = None
        self._is_stopped = False

    def play(self, specs: Sequence[MatchSpec]) -> Iterator[MatchRecord]:
        """Exactly one record for each spec, in order, unless the worker is stopped."""
        pending, deaths = deque(specs), 0
        while pending and not self._is_stopped:
            child = self._child = self._child or Child(__name__)
            try:
                _send(child.requests, list(pending))
                while pending and not self._is_stopped:
                    record = pickle.load(child.replies)
                    if isinstance(record, str):
                        raise ArenaError(record)
                    pending.popleft()
                    deaths = 0
                    yield record
            except (EOFError, OSError, pickle.UnpicklingError):
                self._child = None
                status = child.close(_TIME_TO_EXIT)
                if (deaths := deaths + 1) == ATTEMPTS and not self._is_stopped:
                    sheet, deaths = Scoresheet(pending.popleft()), 0
                    sheet.void(f"the worker {describe_exit(status)}, {ATTEMPTS} times over")
                    yield sheet.record()

    def stop(self) -> None:
        """End `play` at once, from any thread."""
        self._is_stopped = True
        if child := self._child:
            child.kill()

    def close(self) -> None:
        if self._child:
            self._child.close()
            self._child = None


def _send(pipe: IO[bytes], message: object) -> None:
    pipe.write(pickle.dumps(message))
    pipe.flush()


def main() -> None:
    requests, replies = take_pipes()
    try:
        while True:
            for spec in pickle.load(requests):
                _send(replies, _play(spec))
    except (EOFError, BrokenPipeError):  # The host has gone.
        os._exit(0)


def _play(spec: MatchSpec) -> MatchRecord | str:
    """The record, or the reason why this worker can play nothing."""
    try:
        prepared_game(spec.game, "referee")
        if not alarm.is_installed:
            alarm.install()
        return play_match(spec)
    except Exception as error:
        return f"a worker can't play {spec.game.name}: {explain(error)}"
