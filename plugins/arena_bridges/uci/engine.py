"""Runs an engine's process through python-chess, in a way that can always end it."""

import asyncio
import threading
from collections.abc import Coroutine, Mapping, Sequence
from contextlib import suppress
from typing import Any, TypeVar

import chess
import chess.engine
import psutil

import arena

Result = TypeVar("Result")

_TIME_TO_EXIT = 2.0
_INFO = chess.engine.INFO_BASIC | chess.engine.INFO_SCORE | chess.engine.INFO_PV


class _Protocol(chess.engine.UciProtocol):
    answer: str | None = None
    """The last best move as the engine wrote it."""

    def line_received(self, line: str) -> None:
        match line.split():
            case ["bestmove", move, *_]:
                self.answer = move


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

    def configure(self, options: Mapping[str, str], seconds: float) -> None:
        """Raises UsageError for an option that the engine lacks, or a value that it refuses."""
        known = {_plain(name): option for name, option in self._protocol.options.items()}
        settable = {key: option for key, option in known.items() if not option.is_managed()}
        chosen = {}
        for name, text in options.items():
            if (option := settable.get(_plain(name))) is None:
                choices = ", ".join(each.name for each in settable.values()) or "none"
                raise arena.UsageError(
                    f"the engine has no option {name!r}", hint=f"it has {choices}"
                )
            chosen[option.name] = _value(option, text)
        self._wait_for(self._protocol.configure(chosen), seconds)
        self._wait_for(self._protocol.ping(), seconds)

    def play(
        self, board: chess.Board, limit: chess.engine.Limit, seconds: float | None
    ) -> tuple[str, chess.engine.InfoDict]:
        """The engine's move and statistics. An illegal move is left for the referee to judge."""
        self._protocol.answer = None
        try:
            result = self._wait_for(self._protocol.play(board, limit, info=_INFO), seconds)
        except arena.ArenaError:
            if self._protocol.answer is None:
                raise
            return self._protocol.answer, {}
        return str(result.move or self._protocol.answer), result.info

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
            raise arena.ArenaError(f"the engine failed: {error}") from None


def _value(option: chess.engine.Option, text: str) -> chess.engine.ConfigValue:
    """python-chess would take any word but "false" for true."""
    if option.type == "check":
        if text.lower() in ("true", "false"):
            return text.lower() == "true"
    else:
        with suppress(chess.engine.EngineError):
            return option.parse(text)
    wanted = {
        "check": "true or false",
        "spin": f"a whole number from {option.min} to {option.max}",
        "combo": " or ".join(option.var or ()),
    }.get(option.type, "one line")
    raise arena.UsageError(f"the engine's {option.name} can't be {text!r}", hint=f"write {wanted}")


def _plain(name: str) -> str:
    """`skill_level` may stand for `Skill Level`, which a shell would need quoted."""
    return name.lower().replace("_", " ").replace("-", " ")
