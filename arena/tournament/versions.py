"""The versions of a tournament's game and entrants: to store, and to notice a change in."""

import logging
import platform
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from importlib.metadata import version
from pathlib import Path

from arena.api.errors import ArenaError
from arena.api.limits import limits_given
from arena.discovery.sources import DISTRIBUTION
from arena.discovery.spec import Spec
from arena.discovery.version import CODE, Version
from arena.text.escaping import printable
from arena.tournament.plan import to_json
from arena.tournament.resolved import ResolvedPlan
from arena_db.queries.tournaments import StoredTournament
from arena_db.records import EntrantRecord, MatchRecord, TournamentRecord

_MAX_LISTED = 10

log = logging.getLogger("arena")


class Versions:
    """The game's and each entrant's `Version`, from their files as they are now."""

    def __init__(self, resolved: ResolvedPlan, database: Path) -> None:
        version_of = cache(lambda spec: Version(spec, database))
        self._resolved = resolved
        self._game = version_of(resolved.game_spec)
        self._entrants = {each.label: version_of(each.agent) for each in resolved.entrants}
        for each in self._entrants.values():
            each.remember()

    def tournament_record(self) -> TournamentRecord:
        resolved = self._resolved
        plan, game, spec = resolved.plan, resolved.game, resolved.game_spec
        sources = {spec.source, *(each.agent.source for each in resolved.entrants)}
        versions = {"arena": version(DISTRIBUTION), "python": platform.python_version()}
        versions |= {each.name: each.origin for each in sorted(sources) if not each.is_drop_in}
        return TournamentRecord(
            name=plan.name,
            game=spec.text,
            game_name=spec.name,
            game_plugin=spec.source.name,
            game_options=resolved.catalog.settings(spec),
            game_fingerprint=self._game.fingerprint,
            rules_version=game.rules_version,
            players=game.players,
            ranked_by_payoff=game.ranked_by_payoff or game.players == 1,
            seed=str(plan.seed),
            size=resolved.format.size,
            plan=to_json(plan),
            versions=versions,
            game_files=self._game.digests,
        )

    def entrant_records(self, stored: Sequence[EntrantRecord] = ()) -> list[EntrantRecord]:
        """An entrant keeps its `stored` fingerprint if only its own output has changed since."""
        records = {
            label: EntrantRecord(
                label,
                agent.name,
                agent.source.name,
                self._resolved.catalog.settings(agent),
                self._entrants[label].fingerprint,
                limits_given(limits),
                self._entrants[label].digests,
            )
            for label, agent, limits in self._resolved.entrants
        }
        for then in (each for each in stored if each.agent in records):
            current, now = self._entrants[then.agent], records[then.agent]
            if (
                current.continues(then.files)
                if then.files
                else _has_code(current, then.fingerprint)
            ):
                records[then.agent] = now._replace(fingerprint=then.fingerprint, files=then.files)
        return list(records.values())

    def changes_since(self, stored: StoredTournament) -> str | None:
        """What has changed since a tournament last played, in words."""
        record, resolved = stored.record, self._resolved
        changed = {
            record.game: _blocking(
                resolved.game_spec, self._game, record.game_fingerprint, record.game_files
            )
        }
        if resolved.game.rules_version != record.rules_version:
            changed[record.game] = [CODE]
        for (label, agent, _), then in zip(resolved.entrants, stored.entrants, strict=True):
            changed[label] = _blocking(agent, self._entrants[label], then.fingerprint, then.files)
        return _in_words(changed)

    def check(self, records: Iterable[MatchRecord]) -> None:
        """Raise if these matches, which are not yet stored, may have been played by other files."""
        labels = {result.agent for record in records for result in record.results}
        may_write = self._resolved.plan.isolation != "sandbox"
        changed = {self._resolved.game_spec.text: self._game.changes_during_play()}
        for label in sorted(labels):
            changed[label] = self._entrants[label].changes_during_play(may_write=may_write)
        if changes := _in_words(changed):
            raise ArenaError(
                f"{changes} or moved during the run",
                hint="restore it, or resume with --allow-changes or its new place in --plugins",
            )

    @contextmanager
    def playing(self) -> Iterator[None]:
        """An agent may learn as it plays, but that looks just like an edit to the same file."""
        try:
            yield
        finally:
            changed = {label: each.end_run() for label, each in self._entrants.items()}
        if changes := _in_words(changed):
            outcome = "that counts as an agent's own learning, so its matches keep one version"
            log.warning(printable(f"{changes} during the run; {outcome}"))


def _has_code(now: Version, fingerprint: str) -> bool:
    """For a record of the first release, which hashed only the code and listed no files."""
    return now.digests[CODE] == fingerprint


def _blocking(
    spec: Spec, now: Version, fingerprint: str, files: Mapping[str, str] | None
) -> list[str]:
    """The changes that stop a resume. These others only give the entrant a new version:

    - an upgrade from the first release, which changes the bundled plugins;
    - a new data file, which a program that the agent started may have written.
    """
    if files is None:
        return [] if spec.source.is_bundled or _has_code(now, fingerprint) else [CODE]
    return [name for name in now.changes_since(files) if name in files]


def _in_words(changed: Mapping[str, Sequence[str]]) -> str | None:
    recoded = [owner for owner, names in changed.items() if CODE in names]
    parts = [f"the code of {', '.join(recoded[:_MAX_LISTED])}"] if recoded else []
    parts += [
        f"{names[0]} of {owner}" for owner, names in changed.items() if names and CODE not in names
    ]
    if not parts:
        return None
    return f"{' and '.join(parts[:_MAX_LISTED])} {'has' if len(parts) == 1 else 'have'} changed"
