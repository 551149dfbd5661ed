"""Where a tournament's matches are played and stored. None of it bears on their results."""

import logging
from dataclasses import dataclass
from pathlib import Path

from arena.api.errors import UsageError
from arena.discovery.mounts import installed_packages
from arena.executors.executor import Executor
from arena.executors.local import check_jobs, local_executor
from arena.executors.match_task import PLAY_MATCH
from arena.match.spec import MatchSpec
from arena.process import sandbox
from arena.tournament.resolved import ResolvedPlan
from arena_db.records import MatchRecord

MatchExecutor = Executor[MatchSpec, MatchRecord]

log = logging.getLogger("arena")


@dataclass(frozen=True)
class Execution:
    database: Path
    jobs: int | None = None
    cluster: str | None = None
    """The address of a Dask scheduler, to play there and not on this machine."""

    def __post_init__(self) -> None:
        check_jobs(self.jobs)

    def executor_for(self, resolved: ResolvedPlan) -> MatchExecutor:
        """An executor that is ready to play. Nothing is stored before this has succeeded."""
        if self.cluster is None:
            executor = local_executor(PLAY_MATCH, self.jobs)
        else:
            executor = self._on_cluster(self.cluster, resolved)
        self.prepare(resolved)
        return executor

    def prepare(self, resolved: ResolvedPlan) -> None:
        """Check that the sandbox hides what it must, and compile and train."""
        if resolved.plan.isolation == "sandbox":
            self._check_sandbox(resolved)
        resolved.prepare()

    def _check_sandbox(self, resolved: ResolvedPlan) -> None:
        secret = {Path(f"{self.database.resolve()}{end}") for end in ("", "-wal")}
        for label, agent, _ in resolved.entrants:
            if any(Path(file).resolve() in secret for file in agent.files):
                raise UsageError(
                    f"the sandbox of {label} would show it the database, which its files name",
                    hint="move the database",
                )
        named = [Path(file) for each in resolved.entrants for file in each.agent.files]
        sandbox.check_hidden([self.database], named)
        sources = [each.source for each in resolved.catalog.manifests]
        drop_ins = [source.path for source in sources if source.is_drop_in]
        sandbox.check_hidden([self.database, *drop_ins], [*installed_packages(), *drop_ins])
        interface = resolved.plan.interface
        submissions = [each for each in drop_ins if not interface.exempts(each)]
        sandbox.check_hidden([self.database, *submissions], interface.paths)

    def _on_cluster(self, address: str, resolved: ResolvedPlan) -> MatchExecutor:
        # A local run need not wait for asyncio to load.
        from arena.executors.cluster.bundle import pack
        from arena.executors.cluster.dispatch import ClusterExecutor
        from arena.executors.cluster.remote_worker import Job
        from arena.executors.cluster.versions import versions

        if self.jobs is not None:
            log.warning("--jobs has no effect on a cluster, where each thread plays one match")
        game, installed = resolved.game_spec, resolved.installed_agents()
        entered = [game, *(each.agent for each in resolved.entrants)]
        plugins = {each.source.name for each in (*entered, *installed)}
        bundle = pack(entered, self.database)
        job = Job(versions(plugins), bundle, game, installed, resolved.plan.isolation)
        return ClusterExecutor(address, job)
