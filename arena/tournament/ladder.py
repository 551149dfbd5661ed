"""Continues a ladder. Each call that brings a change is a tournament under the ladder's name."""

import logging
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields, replace
from itertools import islice
from pathlib import Path

from arena.api.errors import UsageError
from arena.api.game import AnyGame
from arena.api.limits import Limits, limits_given, settle_limits
from arena.discovery.catalog import Catalog
from arena.discovery.interface import Interface
from arena.discovery.objects import PLUGIN, name_of, paths_in
from arena.discovery.spec import Spec
from arena.discovery.version import Version
from arena.match.spec import ResolvedEntrant
from arena.tournament import storage
from arena.tournament.entrants import resolve_entrants
from arena.tournament.openings import openings_of
from arena.tournament.plan import DefaultRounds, Entrant, Plan, from_json
from arena_db.queries import ladders, tournaments
from arena_db.queries.tournaments import StoredTournament

_ADJUDICATION = "adjudicate_win", "win_moves", "adjudicate_draw", "draw_moves", "draw_after"
_FIXED = "seed", "opening_plies", "max_plies", "fixed_order", "common_seeds", *_ADJUDICATION
"""With the game, the limits and the book, the settings that all a ladder's matches share."""

log = logging.getLogger("arena")


@dataclass(frozen=True)
class LastCall:
    """A ladder's latest tournament, whose terms and entrants the next call takes over."""

    stored: StoredTournament
    plan: Plan
    labels: list[str]
    """Of all who have ever entered, in the order in which they did."""
    database: Path

    @classmethod
    def before(cls, plan: Plan, database: Path) -> "LastCall | None":
        """None unless the plan is a ladder's, and that ladder has begun."""
        if not (plan.ladder and plan.name and database.exists()):
            return None
        with storage.reading(database) as connection:
            if not (calls := tournaments.named(connection, plan.name)):
                return None
            stored = tournaments.load(connection, calls[-1])
            labels = ladders.labels(connection, calls)
        if not (earlier := from_json(stored.record.plan)).ladder:
            raise UsageError(
                f"tournament {stored.id} is named {plan.name!r}, and is no ladder",
                hint="choose another name",
            )
        return cls(stored, earlier, labels, database)

    def with_plugins(self, plan: Plan) -> Plan:
        """The plan, with the ladder's drop-ins if it names none."""
        if self.plan.isolation == "sandbox" and plan.isolation != "sandbox":
            raise UsageError(
                f"the ladder {plan.name!r} is played in the sandbox", hint="add --isolation sandbox"
            )
        limits = Limits(**limits_given(self.plan.limits) | limits_given(plan.limits))
        plan = replace(plan, limits=limits, directory=plan.directory or self.plan.directory)
        kept = {name: getattr(plan, name) or getattr(self.plan, name) for name in Interface._fields}
        plan = replace(plan, **kept)
        if paths_in(plan.plugins):
            return plan
        for path in paths_in(self.plan.plugins):
            if not Path(path).exists():
                raise UsageError(
                    f"the ladder {plan.name!r} has its plugins in {path}, which is gone",
                    hint="say where they are now with --plugins",
                )
        return replace(plan, plugins=[*self.plan.plugins, *plan.plugins])

    def check_game(self, spec: Spec, game: AnyGame, catalog: Catalog) -> None:
        then, version = self.stored.record, Version(spec, self.database)
        played = then.game_plugin, then.game_name, ladders.as_text(then.game_options)
        if (spec.source.name, spec.name, ladders.as_text(catalog.settings(spec))) != played:
            other = spec.text if spec.text != then.game else f"{spec.source.name}/{spec.text}"
            raise self._refusal(f"the game {then.game}, not {other}", f"name {then.game}")
        is_edited = spec.source.is_drop_in and version.changes_since(then.game_files or {})
        if is_edited or game.rules_version != then.rules_version:
            raise self._refusal(f"an earlier version of the game {then.game}", "restore that")

    def with_terms(self, plan: Plan, game: AnyGame) -> Plan:
        """The plan, with the ladder's settings for those that it leaves out. None may differ."""
        earlier = self.plan
        if differing := list(self._differences(plan, game)):
            raise self._refusal("; ".join(differing), "leave that out")
        if plan.rounds < earlier.rounds and not isinstance(plan.rounds, DefaultRounds):
            log.warning(f"the ladder keeps its {earlier.rounds:,} rounds")
        has_book = plan.openings or plan.openings_file
        if has_book and not earlier.openings:
            raise self._refusal("no --openings", "leave that out")
        return replace(
            plan,
            **{name: getattr(earlier, name) for name in _FIXED},
            limits=earlier.limits,
            rounds=max(plan.rounds, earlier.rounds),
            openings=plan.openings if has_book else earlier.openings,
            gauntlet=plan.gauntlet or earlier.gauntlet,
            method=plan.method or earlier.method,
        )

    def check_book(self, lines: Sequence[str], game: AnyGame) -> None:
        """A book may grow for new rounds, but each round that was played keeps its opening."""
        if list(lines) == self.plan.openings:
            return
        then, now = (
            list(islice(openings_of(plan, game), plan.rounds))
            for plan in (self.plan, replace(self.plan, openings=lines))
        )
        if then != now:
            raise self._refusal("other openings", "leave out --openings")

    def entrants(
        self, plan: Plan, catalog: Catalog, game: AnyGame
    ) -> dict[Entrant, ResolvedEntrant]:
        """The call's entrants, and those of the ladder's that are still to be found.

        They are in the order in which they first entered, so that each table keeps its order.
        """
        members, lost = [], {}
        present = {PLUGIN, *(each.source.name for each in catalog.manifests)}
        for entrant, kept in zip(self.plan.entrants, self.stored.entrants, strict=True):
            try:
                spec = catalog.stored("agent", name_of(entrant.agent), kept.plugin, kept.files)
                members.append((entrant, catalog.fitted(spec, game)))
            except UsageError as error:
                is_gone = kept.plugin not in present
                lost[kept.agent] = f"the plugin {kept.plugin} is gone" if is_gone else error.problem
        field = resolve_entrants(plan, catalog, game, members)
        accounted_for = {*(each.label for each in field.values()), *plan.withdraw}
        for label, problem in lost.items():
            if label not in accounted_for:
                log.warning(f"{label} leaves the ladder: {problem}")
        places = {label: place for place, label in enumerate(self.labels)}
        return dict(sorted(field.items(), key=lambda each: places.get(each[1].label, math.inf)))

    def _differences(self, plan: Plan, game: AnyGame) -> Iterator[str]:
        unset = Plan("")
        then, asked = settle_limits(game, self.plan.limits), limits_given(plan.limits)
        terms = {each.name: getattr(then, each.name) for each in fields(Limits)}
        terms |= {name: getattr(self.plan, name) for name in _FIXED}
        asked |= {n: getattr(plan, n) for n in _FIXED if getattr(plan, n) is not getattr(unset, n)}
        for name, value in asked.items():
            flag = f"--{name.replace('_', '-')}"
            if value == terms[name]:
                continue
            if terms[name] is None or terms[name] is False:
                yield f"no {flag}"
            elif name == "seed":  # It may be a secret.
                yield "another --seed"
            else:
                yield f"{flag} {terms[name]}, not {value}"

    def _refusal(self, terms: str, way_out: str) -> UsageError:
        return UsageError(
            f"the ladder {self.plan.name!r} is played with {terms}",
            hint=f"{way_out}, or begin another ladder with a new --name",
        )
