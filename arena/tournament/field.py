"""The field: the entrants of a plan, found in the catalog and given a label each."""

import logging
from collections import Counter
from dataclasses import replace
from pathlib import Path

from arena.discovery.catalog import Catalog
from arena.discovery.fingerprint import drop_in_files
from arena.discovery.recipe import Recipe
from arena.discovery.sources import strays_in
from arena.errors import UsageError, suggest
from arena.game import AnyGame
from arena.text import printable
from arena.tournament.plan import Entrant, Plan

log = logging.getLogger("arena")


def settle_field(plan: Plan, catalog: Catalog, game: AnyGame) -> list[tuple[Entrant, Recipe]]:
    """Each entrant with its label as its name. The same text twice is `random` and `random#2`."""
    field = [(each, catalog.player(each.agent, game)) for each in plan.entrants]
    if plan.all:
        named = {(recipe.source, recipe.name) for _, recipe in field}
        others = [r for r in _submissions(plan, catalog, game) if (r.source, r.name) not in named]
        field += [(Entrant(recipe.text), recipe) for recipe in others]
    chosen = Counter(entrant.name for entrant, _ in field if entrant.name)
    if twice := [name for name, count in chosen.items() if count > 1]:
        raise UsageError(f"two entrants are named {twice[0]!r}; rename one")
    taken, settled = set(chosen), []
    for entrant, recipe in field:
        label, copy = entrant.name or recipe.text, 1
        while entrant.name is None and label in taken:
            label = f"{recipe.text}#{(copy := copy + 1)}"
        taken.add(label)
        name = None if label == recipe.text else label
        settled.append((replace(entrant, agent=recipe.text, name=name), recipe))
    return settled


def label_of(entrant: Entrant) -> str:
    return entrant.name or entrant.agent


def find_entrant(entrants: list[Entrant], text: str) -> int:
    """The place in the field of the entrant that a user means, by its label or its agent."""
    labels = [label_of(each) for each in entrants]
    for names in (labels, [each.agent for each in entrants]):
        for fitting in ([n == text for n in names], [_loose(n) == _loose(text) for n in names]):
            if any(fitting):
                return fitting.index(True)
    raise UsageError(f"{text!r} is not among the entrants; {suggest(text, labels)}")


def _loose(text: str) -> str:
    return "".join(text.lower().split())


def _submissions(plan: Plan, catalog: Catalog, game: AnyGame) -> list[Recipe]:
    """Every drop-in agent that can play. The rest are listed, and stop nothing."""
    if not plan.plugins:
        raise UsageError("--all enters the agents found under --plugins; name a folder with it")
    drop_ins = [each for each in catalog.inventories if each.source.is_drop_in]
    helpers = {file for each in drop_ins if each.offers for file in drop_in_files(each.source)}
    for stray in (file for path in plan.plugins for file in strays_in(Path(path))):
        log.warning(f"{stray.name} is left out: unpack it, or name it NAME.py without test_")
    recipes = []
    for each in drop_ins:
        if not (each.offers or each.error or each.observes or each.source.path in helpers):
            log.warning(f"plugin {each.source.name} is left out: it has no subclass of arena.Agent")
        for offer in (offer for offer in each.offers if offer.kind == "agent"):
            try:
                recipes.append(catalog.player(catalog.short_name(offer), game))
            except UsageError as error:
                cause = str(error).partition("; these can")[0]
                log.warning(printable(f"{offer.full_name} is left out: {cause}"))
    return recipes
