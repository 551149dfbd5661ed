"""Runs an engine's process through python-chess, in a way that can always end it."""

import asyncio
import threading
from collections import deque
from collections.abc import Coroutine, Mapping, Sequence
from contextlib import suppress
from typing import Any, TypeVar

import chess
import chess.engine
import psutil

import arena
from arena_bridges.uci.info import SearchInfo
from arena_bridges.uci.options import Options

Result = TypeVar("Result")

_TIME_TO_EXIT = 2.0
_TIME_TO_COUNT = 15.0  # Longer than a referee's watchdog, by default.
_NODES_IN_THAT_TIME = 100_000
_LAST_REMARKS = 10
_LONGEST_REMARK = 300


class _Protocol(chess.engine.UciProtocol):
    """python-chess refuses an engine over one odd `option` line, and merges all `info` lines into
    one, so those two are read here and kept from it."""

    def __init__(self) -> None:
        super().__init__()
        self.declared = Options()
        self.search = SearchInfo()
        self.answer: str | None = None
        """The last best move as the engine wrote it."""
        self.remarks: deque[str] = deque(maxlen=_LAST_REMARKS)
        """The last `info string` lines, in which an engine says why it gives up."""

    def _line_received(self, line: str) -> None:
        match line.split():
            case ["option", *_]:
                self.declared.declare(line.strip())
            case ["info", "string", *words]:
                self.remarks.append(" ".join(words)[:_LONGEST_REMARK])
            case ["info", *_]:
                self.search.add(line)
            case ["bestmove", move, *_]:
                self.answer = move
                super()._line_received(line)
            case _:
                super()._line_received(line)

    async def new_game(self, commands: Sequence[str]) -> None:
        """Left to python-chess, this would wait for the first move, when the clock runs."""
        for command in commands:
            self.send_line(command)
        await self.ping()
        self.send_line("ucinewgame")
        self.first_game = False
        await self.ping()


class Engine:
    """A UCI engine's process. Call `open` first and `close` last.

    python-chess's own blocking wrapper keeps a thread that holds up the interpreter's exit, and
    gives no handle on an engine that hangs as it starts.
    """

    def __init__(self, command: Sequence[str]) -> None:
        self._command = list(command)
        self._transport: asyncio.SubprocessTransport | None = None
        self._loop = asyncio.new_event_loop()
        self._threads = [threading.Thread(target=self._loop.run_forever, daemon=True)]
        self._threads[0].start()

    def open(self, seconds: float) -> None:
        others = set(threading.enumerate())
        launch = _Protocol.popen(self._command, stderr=None)
        self._transport, self._protocol = self._wait_for(launch, seconds)
        # Before Python 3.12, asyncio starts a thread of its own to wait for the process.
        self._threads += [t for t in set(threading.enumerate()) - others if "waitpid" in t.name]
        self._wait_for(self._protocol.initialize(), seconds)

    def new_game(self, options: Mapping[str, str], elo: int | None, seconds: float) -> None:
        """Raises UsageError for an option that can't be set, or a value that it can't have."""
        commands = self._protocol.declared.commands(options, elo)
        self._wait_for(self._protocol.new_game(commands), seconds)

    def play(
        self, board: chess.Board, limit: chess.engine.Limit, seconds: float | None
    ) -> tuple[str, SearchInfo]:
        """The engine's move and statistics. An illegal move is left for the referee to judge."""
        protocol = self._protocol
        protocol.answer, protocol.search = None, SearchInfo()
        search = protocol.play(board, limit)
        if seconds is None and limit.nodes:
            search = self._within_nodes(search, limit.nodes)
        try:
            move = self._wait_for(search, seconds).move
        except arena.ArenaError:
            if protocol.answer is None:
                raise
            move = None
        return str(move or protocol.answer), protocol.search

    async def _within_nodes(self, search: Coroutine[Any, Any, Result], nodes: int) -> Result:
        """Wait for a search for as long as the engine shows that it counts its nodes."""
        task = asyncio.ensure_future(search)
        patience = _TIME_TO_COUNT * max(1, nodes / _NODES_IN_THAT_TIME)
        while not (await asyncio.wait([task], timeout=patience))[0]:
            if (counted := self._protocol.search.nodes) is None or counted > 2 * nodes:
                raise arena.ArenaError(
                    f"the engine does not stop at `go nodes {nodes}`", hint="use --move-time"
                )
        return task.result()

    def close(self) -> None:
        """End the process, whatever it has started, and this side's threads."""
        with suppress(TimeoutError):
            asyncio.run_coroutine_threadsafe(self._kill(), self._loop).result(_TIME_TO_EXIT)
        self._loop.call_soon_threadsafe(self._loop.stop)
        for thread in self._threads:
            thread.join(_TIME_TO_EXIT)
        self._loop.close()

    async def _kill(self) -> None:
        if self._transport is None:
            return
        if self._transport.get_returncode() is None:
            with suppress(psutil.Error):
                process = psutil.Process(self._transport.get_pid())
                for each in (*process.children(recursive=True), process):
                    with suppress(psutil.Error):
                        each.kill()
        await self._protocol.returncode
        self._transport.close()
        await asyncio.gather(
            *asyncio.all_tasks() - {asyncio.current_task()}, return_exceptions=True
        )

    def _wait_for(self, step: Coroutine[Any, Any, Result], seconds: float | None) -> Result:
        outcome = asyncio.run_coroutine_threadsafe(step, self._loop)
        try:
            return outcome.result(seconds)
        except TimeoutError:
            raise arena.ArenaError(f"the engine gave no answer in {seconds:g} s") from None
        except (chess.engine.EngineError, OSError) as error:
            raise arena.ArenaError(f"the engine failed: {error}{self._last_remarks()}") from None

    def _last_remarks(self) -> str:
        remarks = list(self._protocol.remarks) if self._transport else []
        errors = [each for each in remarks if "error" in each.lower()]
        said = " ".join(errors or remarks[-1:])
        return f", after it said: {said}" if said else ""
