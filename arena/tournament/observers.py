"""Calls plugins' hooks as matches are stored. A failure turns off that plugin's hooks."""

import logging
import sys
from collections.abc import Sequence
from typing import Any

from arena.api.hooks import FinishedMatch, FinishedTournament
from arena.discovery.objects import name_of
from arena.discovery.plugin import load_plugin
from arena.discovery.probing import plugin_process
from arena.discovery.sources import Source
from arena.process.agent_process import AgentProcess
from arena.process.forfeit import Forfeit
from arena.text.escaping import printable
from arena.tournament.resolved import ResolvedPlan
from arena_db.records import MatchRecord

log = logging.getLogger("arena")


class Observers:
    """An installed plugin's hooks run in the host, and a drop-in's in a process of its own."""

    def __init__(self, resolved: ResolvedPlan, tournament: int) -> None:
        self._plan = resolved.plan
        self._tournament = tournament
        self._sources = [each.source for each in resolved.catalog.manifests if each.observes]
        self._processes: dict[Source, AgentProcess] = {}

    def matches_finished(self, ids: Sequence[int], records: Sequence[MatchRecord]) -> None:
        if self._sources:
            calls = [{"match": self._summary(*pair)} for pair in zip(ids, records, strict=True)]
            self._call("arena_match_finished", calls)

    def tournament_finished(self, matches: int) -> None:
        event = FinishedTournament(
            self._tournament, self._plan.name, name_of(self._plan.game), matches
        )
        self._call("arena_tournament_finished", [{"tournament": event}])

    def close(self) -> None:
        for process in self._processes.values():
            process.close()

    def _summary(self, id_: int, record: MatchRecord) -> FinishedMatch:
        _, agents, payoffs, _, _, forfeits = zip(*record.results, strict=True)
        head = self._tournament, id_, record.number, record.ending
        return FinishedMatch(*head, agents, payoffs, forfeits)

    def _call(self, hook: str, calls: list[dict[str, Any]]) -> None:
        for source in list(self._sources):
            try:
                if source.is_drop_in:
                    self._call_drop_in(source, hook, calls)
                else:
                    for arguments in calls:
                        load_plugin(source).call(hook, **arguments)
            except (Exception, SystemExit) as error:
                self._sources.remove(source)
                cause = f"{hook}: {Forfeit.from_exception(error).message}"
                log.warning(
                    printable(f"plugin {source.name}'s hooks are turned off for this run: {cause}")
                )

    def _call_drop_in(self, source: Source, hook: str, calls: list[dict[str, Any]]) -> None:
        if source not in self._processes:
            sandboxed = self._plan.isolation == "sandbox"
            self._processes[source] = plugin_process(source, self._plan.limits, sandboxed=sandboxed)
        try:
            self._processes[source].set_up("observe", source, hook, calls)
        finally:
            sys.stderr.write(printable(self._processes[source].output() or "", lines=True))
