"""Finds a plan's entrants in the catalog, and gives each a label and its limits."""

import logging
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from arena.api.errors import UsageError, suggest
from arena.api.game import AnyGame
from arena.api.limits import check_number, settle_limits
from arena.discovery.catalog import Catalog
from arena.discovery.objects import paths_in
from arena.discovery.sources import strays_in
from arena.discovery.spec import Spec
from arena.match.spec import ResolvedEntrant
from arena.text.escaping import printable
from arena.tournament.labels import label_of
from arena.tournament.plan import Entrant, Plan

PERSON = "person"
"""The label of a person who plays."""

log = logging.getLogger("arena")


def resolve_entrants(
    plan: Plan, catalog: Catalog, game: AnyGame, members: Sequence[tuple[Entrant, Spec]] = ()
) -> dict[Entrant, ResolvedEntrant]:
    """Each entrant as it is stored, and as it plays.

    `members` have entered before. They stay, unless the plan names others with their labels.
    """
    field = [(each, catalog.player(each.agent, game)) for each in plan.entrants]
    labels = {each.label for each in _labelled(field, plan, game).values()}
    field += [(entrant, spec) for entrant, spec in members if label_of(entrant) not in labels]
    if plan.all or (plan.ladder and paths_in(plan.plugins)):
        named = {(spec.source, spec.name) for _, spec in field}
        others = [r for r in _submissions(plan, catalog, game) if (r.source, r.name) not in named]
        field += [(Entrant(spec.text), spec) for spec in others]
    return _labelled(field, plan, game)


def _labelled(
    field: Sequence[tuple[Entrant, Spec]], plan: Plan, game: AnyGame
) -> dict[Entrant, ResolvedEntrant]:
    """`random` twice is `random` and `random#2`."""
    chosen = Counter(entrant.name for entrant, _ in field if entrant.name)
    if twice := [name for name, count in chosen.items() if count > 1]:
        raise UsageError(f"two entrants are named {twice[0]!r}", hint="rename one")
    taken, settled = set(chosen), {}
    for entrant, spec in field:
        stem = spec.text if isinstance(entrant.agent, str) else spec.name.lower()
        label, copy = entrant.name or stem, 1
        while entrant.name is None and label in taken:
            label = f"{stem}#{(copy := copy + 1)}"
        taken.add(label)
        name = None if label == spec.text else label
        limits = settle_limits(game, plan.limits, entrant.limits)
        settled[replace(entrant, agent=spec.text, name=name)] = ResolvedEntrant(label, spec, limits)
    return settled


def seat_person(
    plan: Plan, catalog: Catalog, game: AnyGame, seat: int
) -> dict[Entrant, ResolvedEntrant]:
    """The entrants of a person's match, by seat. The person's agent is the one that gives hints."""
    check_number("seat", seat, 0, game.players - 1)
    if not plan.agents and game.players > 1:
        fitting = catalog.some_names_for(game)
        raise UsageError(
            "name an agent to play against", hint=f"these can play {game.name}: {fitting}"
        )
    opponents = [catalog.player(each.agent, game) for each in plan.entrants]
    seated = {}
    for index in range(game.players):
        if index == seat:
            advisor = catalog.experts("advise", game)[0]
            seated[Entrant(PERSON)] = ResolvedEntrant(PERSON, advisor, settle_limits(game))
        else:
            (agent,) = opponents
            needs_number = game.players > 2 or agent.text == PERSON
            entrant = Entrant(agent.text, name=f"{agent.text}#{index}" if needs_number else None)
            limits = settle_limits(game, plan.limits)
            seated[entrant] = ResolvedEntrant(label_of(entrant), agent, limits)
    return seated


def without(
    entrants: dict[Entrant, ResolvedEntrant], leaving: Sequence[str], former: Sequence[str]
) -> dict[Entrant, ResolvedEntrant]:
    """The entrants but those whose labels are `leaving`. A `former` entrant may have left."""
    labels = [*(each.label for each in entrants.values()), *former]
    for label in leaving:
        if label not in labels:
            raise UsageError(f"{label!r} is not among the entrants", hint=suggest(label, labels))
    return {entrant: each for entrant, each in entrants.items() if each.label not in leaving}


def _submissions(plan: Plan, catalog: Catalog, game: AnyGame) -> list[Spec]:
    """Every drop-in agent that can play. The rest are listed, and stop nothing."""
    if not plan.plugins:
        raise UsageError(
            "--all enters the agents found under --plugins", hint="name a folder with it"
        )
    drop_ins = [each for each in catalog.manifests if each.source.is_drop_in]
    for stray in (file for path in paths_in(plan.plugins) for file in strays_in(Path(path))):
        log.warning(f"{stray.name} is left out: unpack it, or name it NAME.py without test_")
    specs = []
    for each in drop_ins:
        if not (each.infos or each.error or each.observes or each.source.path in catalog.helpers):
            log.warning(f"plugin {each.source.name} is left out: it has no subclass of arena.Agent")
        for info in (info for info in each.infos if info.kind == "agent"):
            try:
                specs.append(catalog.player(catalog.short_name(info), game))
            except UsageError as error:
                log.warning(printable(f"{info.full_name} is left out: {error.problem}"))
    return specs
