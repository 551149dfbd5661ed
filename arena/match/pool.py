"""Keeps agents' processes from one match to the next."""

import sys
from functools import cache
from time import perf_counter

import psutil

from arena.discovery.mounts import mounts_for
from arena.discovery.spec import Spec
from arena.match.agent_server import AgentServer
from arena.match.spec import ResolvedEntrant
from arena.process.agent_process import AgentProcess
from arena.process.template import Template, shared_template

FIRST_CAPACITY = 80
MAX_FORKED = 512
MAX_SPAWNED = 10
"""A process that is started afresh shares no memory, so fewer of those are kept."""
_MOST_RESTARTING = 0.6
_IN_PLAY = 16  # A round robin keeps coming back to about half so many.
_LOW_MEMORY_PERCENT = 80
_PIPES_EACH, _SPARE_FILES = 3, 200


class Pool:
    """The idle processes of one game's entrants, the longest unused first.

    A fork holds about 4 MB of its own, and a round robin needs few at a time. So the pool grows
    past `FIRST_CAPACITY` only while restarts take most of its time, as under `--sample`.
    """

    def __init__(self, game: Spec, *, sandboxed: bool) -> None:
        self.game, self.sandboxed = game, sandboxed
        # A drop-in game's code must not reach the processes of another game.
        self._template = (Template if game.source.is_drop_in else shared_template)(
            sandboxed=sandboxed
        )
        self._idle: dict[ResolvedEntrant, tuple[AgentProcess, float]] = {}
        """Each process, with the time at which it last played."""
        self._capacity = FIRST_CAPACITY
        self._evicted: dict[ResolvedEntrant, float] = {}
        self._began, self._restarting = perf_counter(), 0.0

    def take(self, entrant: ResolvedEntrant) -> AgentProcess | None:
        process, _ = self._idle.pop(entrant, (None, 0))
        return process

    def put(self, entrant: ResolvedEntrant, process: AgentProcess) -> None:
        self._idle[entrant] = process, perf_counter()

    def start(self, entrant: ResolvedEntrant) -> AgentProcess:
        """A new process, in which only trusted code has run."""
        capacity = min(self._capacity, _most_forks()) if self._template.can_fork else MAX_SPAWNED
        while len(self._idle) >= capacity or (
            self._idle and psutil.virtual_memory().percent > _LOW_MEMORY_PERCENT
        ):
            evicted = self._least_needed(entrant)
            process, self._evicted[evicted] = self._idle.pop(evicted)
            process.close()
        game, source = self.game, entrant.agent.source
        files = *game.files, *entrant.agent.files
        mounts = mounts_for([game.source, source], files) if self.sandboxed else []
        trusted = game, entrant.agent.libraries, [] if source.is_drop_in else [source]
        return AgentProcess(self._template, AgentServer, entrant.limits, trusted, mounts)

    def note_start(self, entrant: ResolvedEntrant, seconds: float) -> None:
        """Learn how long a new process took, until its agent was ready."""
        if entrant in self._evicted:
            del self._evicted[entrant]
            self._restarting += seconds
            if self._restarting > _MOST_RESTARTING * (perf_counter() - self._began):
                self._capacity += 1

    def close(self) -> None:
        while self._idle:
            _, (process, _) = self._idle.popitem()
            process.close()
        if self.game.source.is_drop_in:
            self._template.close()

    def _least_needed(self, arriving: ResolvedEntrant) -> ResolvedEntrant:
        """The longest unused, if it has sat out a whole lap of the entrant that now comes back.

        Otherwise the schedule goes round more entrants than fit. The longest unused is then due
        next, and one that has just had its turn is due last.
        """
        idle = list(self._idle)
        _, last_played = self._idle[idle[0]]
        if last_played < self._evicted.get(arriving, 0):
            return idle[0]
        return idle[max(0, len(idle) - _IN_PLAY - 1)]


_pools: list[Pool] = []


def pool_for(game: Spec, *, sandboxed: bool) -> Pool:
    """This process's pool. It serves one game at a time."""
    if not (_pools and (_pools[0].game, _pools[0].sandboxed) == (game, sandboxed)):
        close_pool()
        _pools.append(Pool(game, sandboxed=sandboxed))
    return _pools[0]


def close_pool() -> None:
    while _pools:
        _pools.pop().close()


@cache
def _most_forks() -> int:
    """Raise the limit on open files as far as the pipes need and the system allows."""
    assert sys.platform != "win32"
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    allowed = max(soft, min(hard, MAX_FORKED * _PIPES_EACH + _SPARE_FILES))
    resource.setrlimit(resource.RLIMIT_NOFILE, (allowed, hard))
    return max(MAX_SPAWNED, min(MAX_FORKED, (allowed - _SPARE_FILES) // _PIPES_EACH))
