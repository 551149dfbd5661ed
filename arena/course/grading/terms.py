"""A rubric's game and limits, looked up once for all its criteria."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from arena.api.errors import UsageError
from arena.api.game import AnyGame
from arena.api.limits import Limits, limits_given, settle_limits
from arena.course.grading.rubric import Rubric
from arena.discovery.catalog import Catalog
from arena.discovery.spec import Spec, prepared_game
from arena.discovery.version import Version
from arena.tournament.config.settings import plan_of
from arena.tournament.plan import Plan
from arena.tournament.resolve import catalog_for


@dataclass(frozen=True)
class Terms:
    plan: Plan
    """It has no entrants yet."""
    catalog: Catalog
    spec: Spec
    game: AnyGame
    limits: Limits
    key: object
    """The settings that a result depends on, for its key in `Records`."""

    @classmethod
    def of(cls, rubric: Rubric, submissions: Sequence[Path], database: Path) -> "Terms":
        interface, own = rubric.interface, rubric.settings.get("plugins", ())
        plan = plan_of(rubric.settings | interface._asdict() | {"plugins": [*own, *submissions]})
        catalog = catalog_for(plan)
        for each in catalog.manifests:
            if each.error and each.source.is_drop_in and interface.exempts(each.source.path):
                raise UsageError(f"plugin {each.source.name} failed to load: {each.error}")
        game = prepared_game(spec := catalog.spec("game", plan.game), "referee")
        limits = settle_limits(game, plan.limits)
        version = Version(spec, database).fingerprint if spec.source.is_drop_in else ""
        rules = spec.name, catalog.settings(spec), version, game.rules_version
        key = rules, limits_given(limits), plan.seed, plan.isolation
        return cls(plan, catalog, spec, game, limits, key)
