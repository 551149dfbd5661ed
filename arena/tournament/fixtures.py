"""A plan made definite: the game built, the field settled, and every match's spec."""

import platform
import secrets
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from importlib.metadata import version
from itertools import count, cycle
from pathlib import Path
from random import Random

from arena.discovery.catalog import Catalog
from arena.discovery.fingerprint import fingerprint
from arena.discovery.recipe import Recipe, build_game, build_trusted
from arena.errors import ArenaError, UsageError
from arena.game import AnyGame
from arena.isolation.forfeit import explain
from arena.limits import Limits, limits_given, settle_limits
from arena.match.spec import Contestant, MatchSpec, derive_seed
from arena.positions import read_line
from arena.replay import Opening, reach
from arena.tournament.field import find_entrant, label_of, settle_field
from arena.tournament.openings import random_openings
from arena.tournament.plan import MAX_MATCHES, Plan, from_json, to_json
from arena.tournament.schedule import Schedule
from arena_db.records import EntrantRecord, TournamentRecord

SEED_BITS = 128


@dataclass(frozen=True)
class Fixtures:
    plan: Plan
    """With nothing left to a default that a later release might change."""
    catalog: Catalog
    recipe: Recipe
    game: AnyGame
    contestants: tuple[Contestant, ...]

    @classmethod
    def draw_up(cls, plan: Plan) -> "Fixtures":
        """Check everything that can be checked before a match is played."""
        catalog = _catalog_for(plan).warn_of_failures()
        recipe = catalog.recipe("game", plan.game)
        game = build_game(recipe)
        field = settle_field(plan, catalog, game)
        contestants = tuple(
            Contestant(label_of(each), agent, settle_limits(game, plan.limits, each.limits))
            for each, agent in field
        )
        default_plies = 0 if plan.openings else game.opening_plies
        settled = replace(
            plan,
            game=recipe.text,
            agents=[entrant for entrant, _ in field],
            seed=secrets.randbits(SEED_BITS) if plan.seed is None else plan.seed,
            opening_plies=default_plies if plan.opening_plies is None else plan.opening_plies,
            max_plies=plan.max_plies or game.max_plies,
            plugins=[Path(path).resolve() for path in plan.plugins],
            all=False,
        )
        fixtures = cls(settled, catalog, recipe, game, contestants)
        fixtures._check()
        return fixtures

    @classmethod
    def restore(
        cls, record: TournamentRecord, entrants: Sequence[EntrantRecord], plugins: Sequence[Path]
    ) -> "Fixtures":
        """The fixtures of a stored tournament. `plugins` says where its drop-ins are now."""
        plan = from_json(record.plan)
        plan = replace(plan, plugins=plugins or plan.plugins)
        catalog = _catalog_for(plan)
        recipe = catalog.recipe("game", plan.game, record.game_plugin)
        game = build_game(recipe)
        contestants = tuple(
            Contestant(
                kept.agent, catalog.recipe("agent", each.agent, kept.plugin), Limits(**kept.limits)
            )
            for each, kept in zip(plan.entrants, entrants, strict=True)
        )
        return cls(plan, catalog, recipe, game, contestants)

    @property
    def schedule(self) -> Schedule:
        plan = self.plan
        gauntlet = None if plan.gauntlet is None else find_entrant(plan.entrants, plan.gauntlet)
        entrants, seats = len(self.contestants), self.game.players
        return Schedule(entrants, seats, plan.rounds, plan.seed or 0, gauntlet, plan.sample)

    def specs(self) -> Iterator[MatchSpec]:
        """Every match, in the schedule's order. They depend on the plan alone."""
        plan, schedule, numbers = self.plan, self.schedule, count(1)
        terms = schedule.seed, plan.max_plies or self.game.max_plies, plan.isolation
        for round_, opening in zip(range(1, plan.rounds + 1), self._openings(), strict=False):
            for seating in schedule.seatings(round_):
                seats = tuple(self.contestants[entrant] for entrant in seating)
                yield MatchSpec(next(numbers), round_, self.recipe, seats, opening, *terms)

    def prepare(self) -> None:
        """Compile and train here, once, so that the workers find it done."""
        try:
            self.game.prepare()
            for agent in self.installed_agents():
                build_trusted(agent).prepare(self.game)
            next(self._openings())
        except ArenaError:
            raise
        except Exception as error:
            raise ArenaError(f"can't prepare to play {self.game.name}: {explain(error)}") from error

    def record(self) -> TournamentRecord:
        plan, game, recipe = self.plan, self.game, self.recipe
        sources = {recipe.source, *(each.agent.source for each in self.contestants)}
        versions = {"arena": version("game-agent-arena"), "python": platform.python_version()}
        versions |= {each.name: each.origin for each in sorted(sources) if not each.is_drop_in}
        return TournamentRecord(
            name=plan.name,
            game=plan.game,
            game_name=recipe.name,
            game_plugin=recipe.source.name,
            game_options=self.catalog.settings(recipe),
            game_fingerprint=fingerprint(recipe),
            rules_version=game.rules_version,
            players=game.players,
            ranked_by_payoff=game.ranked_by_payoff or game.players == 1,
            seed=str(plan.seed),
            size=self.schedule.size,
            plan=to_json(plan),
            versions=versions,
        )

    def entrant_records(self) -> list[EntrantRecord]:
        return [
            EntrantRecord(
                label,
                agent.name,
                agent.source.name,
                self.catalog.settings(agent),
                fingerprint(agent),
                limits_given(limits),
            )
            for label, agent, limits in self.contestants
        ]

    def _openings(self) -> Iterator[Opening]:
        if self.plan.openings:
            return cycle(self._listed_openings())
        rng = Random(derive_seed(self.schedule.seed, "openings"))
        return random_openings(self.game, self.plan.opening_plies or 0, rng)

    def _listed_openings(self) -> list[Opening]:
        openings = [read_line(self.game, line) for line in self.plan.openings]
        for line, opening in zip(self.plan.openings, openings, strict=True):
            if self.game.is_over(reach(self.game, opening)[0]):
                raise UsageError(f"the opening {line[:100]!r} ends the game; remove it")
        return list(dict.fromkeys(openings))

    def installed_agents(self) -> list[Recipe]:
        """The installed entrants, and the installed agents that drop-ins build on."""
        catalog, agents = self.catalog, [each.agent for each in self.contestants]
        drop_ins = [catalog.offer_behind(each) for each in agents if each.source.is_drop_in]
        bases = {name for offer in drop_ins for name in offer.bases}
        for offer in catalog.agents_for(self.game) if bases else ():
            if offer.name in bases and not any(option.required for option in offer.options):
                agents.append(catalog.recipe("agent", offer.full_name))
        return [agent for agent in dict.fromkeys(agents) if not agent.source.is_drop_in]

    def _check(self) -> None:
        plan, seats, entrants = self.plan, self.game.players, len(self.contestants)
        if entrants < seats:
            raise UsageError(
                f"{self.game.name} has {seats} seat{'s' * (seats > 1)} and {entrants} entered; "
                "name more agents (the same one may enter twice)"
            )
        if (size := self.schedule.size) > MAX_MATCHES:
            groups = min(MAX_MATCHES // seats // plan.rounds, 10 * entrants)
            way_out = f"play an even sample with --sample {groups}"
            raise UsageError(
                f"the schedule has {size:,} matches, over the limit of {MAX_MATCHES:,}; "
                f"{way_out if groups >= entrants else 'lower --rounds, or use --sample'}"
            )
        if (plan.opening_plies or 0) >= (plan.max_plies or 1):
            raise UsageError("no agent would move after so long an opening; raise --max-plies")
        memories = [plan.limits.memory, *(each.limits.memory for each in plan.entrants)]
        if plan.isolation == "none" and any(memories):
            raise UsageError("--memory needs a process for each agent; use --isolation process")
        self._listed_openings()
        for agent in self.installed_agents():
            build_trusted(agent)


def _catalog_for(plan: Plan) -> Catalog:
    return Catalog(plan.plugins, sandboxed=plan.isolation == "sandbox", limits=plan.limits)
