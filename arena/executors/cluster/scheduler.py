"""The connection to a Dask scheduler, on a thread of its own. Each failure is an `ArenaError`."""

import asyncio
import logging
import operator
import pkgutil
import re
from collections.abc import Awaitable, Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Event
from typing import Any, NamedTuple

from arena.api.errors import ArenaError, UsageError, summarise
from arena.api.extras import require_extra

TIME_TO_CONNECT = 10.0
TIME_TO_ANSWER = 60.0

_TIME_TO_CLOSE = 2.0
_PERIOD = 0.05
_ADDRESS = re.compile(r"(?:[a-z]+://)?(?:[\w.-]+|\[[\w:.%]+\]):(\d{1,5})/?", re.ASCII)


class Machine(NamedTuple):
    """One of Dask's workers."""

    address: str
    name: str
    threads: int

    def __str__(self) -> str:
        return self.address if self.name == self.address else f"{self.name} ({self.address})"


class Scheduler:
    def __init__(self, client: Any, address: str) -> None:
        self.client = client
        self.address = address

    async def list_workers(self) -> set[Machine]:
        """The workers that are there now. It raises if the scheduler is not."""
        with suppress(OSError):  # A timeout is one.
            workers = (await asyncio.wait_for(self._identity(), TIME_TO_ANSWER))["workers"]
            return {Machine(at, str(w["name"]), w["nthreads"]) for at, w in workers.items()}
        raise ArenaError(
            f"the scheduler at {self.address} has gone", hint="start it again, or drop --cluster"
        )

    def submit(self, machine: Machine, function: Any, *arguments: Any) -> Any:
        """A Dask future for a call on that worker and no other. `function` may be a future too."""
        place = [machine.address]
        return self.client.submit(operator.call, function, *arguments, workers=place, pure=False)

    def submit_by_name(self, machine: Machine, function: Callable[..., Any], argument: Any) -> Any:
        """The worker imports the function, so where the arena is missing only the task fails."""
        name = f"{function.__module__}:{function.__name__}"
        return self.submit(machine, self.submit(machine, pkgutil.resolve_name, name), argument)

    async def _identity(self) -> Any:
        """Dask would keep dialling a scheduler whose stream it has already seen break."""
        asked = asyncio.ensure_future(self.client.scheduler.identity(n_workers=-1))
        try:
            while self.client.status == "running":
                if (await asyncio.wait([asked], timeout=_PERIOD))[0]:
                    return asked.result()
            raise ConnectionError
        finally:
            asked.cancel()


def _check_address(address: str) -> None:
    if not (parts := _ADDRESS.fullmatch(address)) or not 0 < int(parts[1]) < 2**16:
        raise UsageError(
            f"can't read the address {address[:100]!r}", hint="write it as tcp://HOST:8786"
        )


@contextmanager
def session(address: str, job: Callable[[Scheduler], Awaitable[None]]) -> Iterator[Future[None]]:
    """Do a job with a scheduler in the background. Leaving the block cancels it."""
    _check_address(address)
    require_extra("distributed", "cluster", "--cluster")
    is_over = Event()

    async def until_over() -> None:
        task = asyncio.create_task(_connect_for(job, address))
        while not (task.done() or is_over.is_set()):
            await asyncio.wait([task], timeout=_PERIOD)
        task.cancel()
        with suppress(asyncio.CancelledError):
            await task

    with _quiet_logging(), ThreadPoolExecutor(1) as thread:
        try:
            yield thread.submit(asyncio.run, until_over())
        finally:
            is_over.set()


async def _connect_for(job: Callable[[Scheduler], Awaitable[None]], address: str) -> None:
    from distributed import Client

    client = None
    try:
        try:
            terms = {"asynchronous": True, "set_as_default": False, "timeout": TIME_TO_CONNECT}
            client = Client(address, name="arena", **terms)
            await asyncio.wait_for(client, 2 * TIME_TO_CONNECT)
        except Exception as error:
            if isinstance(error, FileNotFoundError):
                _check_tls_files()
            if not isinstance(error, OSError):  # Something answered.
                await _check_version(address)
            cause = summarise(error.__cause__ or error)[:200]
            raise ArenaError(
                f"can't reach a Dask scheduler at {address} ({cause})",
                hint="check the address, any TLS settings, and that `dask scheduler` runs there",
            ) from None
        await job(Scheduler(client, address))
    finally:
        if client is not None:
            with suppress(Exception):
                await asyncio.wait_for(client.close(), _TIME_TO_CLOSE)


def _check_tls_files() -> None:
    """Name the file that is missing, which `ssl` does not."""
    from distributed.security import Security

    security = Security()
    for file in filter(
        None, [security.tls_ca_file, security.tls_client_cert, security.tls_client_key]
    ):
        if "\n" not in file and not Path(file).exists():  # A setting may be the PEM text itself.
            raise ArenaError(
                f"Dask's TLS settings name {Path(file).absolute()}, which does not exist",
                hint="give the file's full path in DASK_DISTRIBUTED__COMM__TLS__*",
            ) from None


async def _check_version(address: str) -> None:
    """Refuse a scheduler of another version. Every version answers this question."""
    from distributed import __version__, rpc
    from distributed.security import Security

    theirs = __version__
    with suppress(Exception):
        async with rpc(address, connection_args=Security().get_connection_args("client")) as peer:
            versions = await asyncio.wait_for(peer.versions(), TIME_TO_CONNECT)
        theirs = versions["packages"]["distributed"]
    if theirs != __version__:
        raise ArenaError(
            f"the scheduler at {address} has Dask {theirs!s:.40}, and the host has {__version__}",
            hint="install the same version on both",
        ) from None


@contextmanager
def _quiet_logging() -> Iterator[None]:
    """Dask logs a traceback for each thing that is reported here in a line."""
    import distributed  # noqa: F401  (Importing it sets its loggers up.)

    loggers = [logging.getLogger(name) for name in ("distributed", "distributed.client")]
    levels = [logger.level for logger in loggers]
    for logger in loggers:
        logger.setLevel(logging.CRITICAL)
    try:
        yield
    finally:
        for logger, level in zip(loggers, levels, strict=True):
            logger.setLevel(level)
