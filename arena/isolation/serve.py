"""The program that runs in a guest's process. It holds one plugin's code and no secret."""

import faulthandler
import os
import pickle
import random
import signal
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from arena.discovery.offers import describe
from arena.discovery.plugin import load_plugin
from arena.discovery.recipe import Recipe, prepared_game
from arena.discovery.sources import Source
from arena.isolation import protocol
from arena.isolation.forfeit import Forfeit
from arena.match.player import Player, Prompt, Seeds
from arena.processes.child import take_pipes

# Libraries reserve far more than they touch, so the kernel's limit is only a backstop for the
# watchdog's, against one allocation that would swamp the machine.
_RESERVED = 2**30


class Server:
    """Each method is an operation that `Guest.ask` can name."""

    _game: Recipe
    _player: Player

    def __init__(self) -> None:
        self._output = os.dup(2)

    def boot(self, game: Recipe | None, memory: int) -> None:
        if game is not None:
            self._game = game
            prepared_game(game, "agent")
        if sys.platform == "linux":
            import resource

            data_pages = int(Path("/proc/self/statm").read_text().split()[5])
            most = data_pages * resource.getpagesize() + 2 * memory + _RESERVED
            with suppress(ValueError, OSError):  # A lower limit is already in force.
                resource.setrlimit(resource.RLIMIT_DATA, (most, most))
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))

    def describe(self, source: Source) -> dict[str, Any]:
        _move_in(source)
        return describe(load_plugin(source))

    def observe(self, source: Source, hook: str, calls: Sequence[dict[str, Any]]) -> None:
        try:
            for arguments in calls:
                load_plugin(source).call(hook, **arguments)
        finally:
            os.write(self._output, protocol.END_OF_MATCH)

    def start(self, agent: Recipe, seat: int, seeds: Seeds) -> None:
        _move_in(agent.source)
        self._player = Player(self._game, agent, seat, seeds)
        self._player.start()

    def choose(self, prompt: Prompt) -> dict[str, Any]:
        return self._player.choose(prompt)

    def finish(self, payoffs: Sequence[float] | None) -> bool:
        """Returns whether the process is idle, and so fit to wait for another match."""
        try:
            self._player.finish(payoffs)
        finally:
            os.write(self._output, protocol.END_OF_MATCH)
        return threading.active_count() == 1


def _move_in(source: Source) -> None:
    """Let a drop-in open its data files by their bare names, as it does on its author's machine."""
    if source.is_drop_in:
        os.chdir(source.folder)
        if source.path.is_dir() and source.origin not in sys.path:
            sys.path.append(source.origin)


def main() -> None:
    requests, replies = take_pipes()
    server, pid = Server(), os.getpid()
    faulthandler.enable()
    if hasattr(signal, "SIGUSR1"):
        faulthandler.register(signal.SIGUSR1)
    random.seed(0)  # For tables that a module draws as it is imported.
    while True:
        try:
            number, operation, arguments = pickle.load(requests)
        except EOFError:
            os._exit(0)
        try:
            outcome = getattr(server, operation)(*arguments)
        except BaseException as error:
            outcome = Forfeit.from_exception(error)
        if os.getpid() != pid:  # The agent forked, and this copy has no seat.
            os._exit(0)
        protocol.write_reply(replies, number, outcome)
