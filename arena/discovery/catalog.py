"""Every game and agent on offer, by name. Drop-ins are described by a process of their own."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from os import PathLike
from pathlib import Path

from arena.discovery import options
from arena.discovery.offers import Inventory, Offer, describe, read_inventory
from arena.discovery.plugin import MAX_NAME, Kind, load_plugin
from arena.discovery.recipe import Recipe
from arena.discovery.sources import Source, find_sources
from arena.errors import UsageError, suggest, summarise
from arena.game import AnyGame
from arena.hooks import Job
from arena.isolation.forfeit import Forfeit
from arena.isolation.guest import Guest
from arena.limits import Limits
from arena.processes.cores import core_count
from arena.text import printable

Paths = Sequence[str | PathLike[str]]

log = logging.getLogger("arena")


class Catalog:
    """The installed plugins, and the drop-ins under `paths`, which load within `limits`."""

    def __init__(
        self, paths: Paths = (), *, sandboxed: bool = False, limits: Limits | None = None
    ) -> None:
        if isinstance(paths, str | PathLike):
            raise UsageError(f"plugins is a list; write [{paths!r}]")
        sources = find_sources([Path(path) for path in paths])
        self.inventories = [_take_stock(source) for source in sources if not source.is_drop_in]
        drop_ins = [source for source in sources if source.is_drop_in]
        self.inventories += _probe_all(drop_ins, sandboxed, limits or Limits())

    def warn_of_failures(self) -> "Catalog":
        for each in self.inventories:
            if each.error:
                log.warning(printable(f"plugin {each.source.name} failed to load: {each.error}"))
        return self

    def offers(self, kind: Kind) -> list[Offer]:
        return [offer for each in self.inventories for offer in each.offers if offer.kind == kind]

    def short_name(self, offer: Offer) -> str:
        """The offer's name, or `plugin/name` where the name alone would not pick it."""
        is_clear = self._named(offer.kind, offer.name) == [offer]
        return offer.name if is_clear else offer.full_name

    def find(self, kind: Kind, name: str) -> Offer:
        found = self._named(kind, name)
        if len(found) > 1:
            choices = " or ".join(offer.full_name for offer in found[:10])
            raise UsageError(f"{len(found)} {kind}s are named {name!r}; write {choices}")
        if found:
            return found[0]
        for each in self.inventories:
            if each.error and each.source.name == name.partition("/")[0]:
                raise UsageError(f"plugin {each.source.name} failed to load: {each.error}")
        way_out = suggest(name, map(self.short_name, self.offers(kind)))
        if name.endswith(".py"):
            way_out = f"load the file with --plugins {name}, and write the {kind}'s name here"
        elif name.endswith(".toml"):
            way_out = f"a tournament file is given as --config {name}"
        elif kind == "game" and self._named("agent", name):
            way_out = "that is an agent, and the game comes first"
        elif name.isidentifier() and len(name) <= MAX_NAME and Path(f"{name}.py").is_file():
            way_out = f"to load the file here, add --plugins {name}.py"
        elif way_out.startswith("choose") and not any(
            i.source.is_drop_in for i in self.inventories
        ):
            way_out = f"`arena {kind}s` lists them, and --plugins FILE loads your own"
        raise UsageError(f"there is no {kind} {name[:100]!r}; {way_out}")

    def recipe(self, kind: Kind, text: str, plugin: str | None = None) -> Recipe:
        """Read `name:key=value`. `plugin` says whose it was when it was first read."""
        name, given = options.split(text)
        offer = self.find(kind, f"{plugin}/{name.rpartition('/')[2]}" if plugin else name)
        arguments = options.convert(offer.name, offer.options, given)
        tidy = ",".join(map("=".join, zip(arguments, given.values(), strict=True)))
        if not tidy.isprintable():
            raise UsageError(f"{text[:100]!r} holds a control character; remove it")
        tidy = f"{offer.full_name if '/' in name else offer.name}:{tidy}".removesuffix(":")
        return Recipe(kind, offer.name, offer.source, tuple(arguments.items()), tidy)

    def offer_behind(self, recipe: Recipe) -> Offer:
        return self.find(recipe.kind, f"{recipe.source.name}/{recipe.name}")

    def settings(self, recipe: Recipe) -> Mapping[str, options.Value]:
        """Every option's value: the defaults, overlaid with those given."""
        declared = self.offer_behind(recipe).options
        defaults = {each.name: each.default for each in declared if each.name != options.ANY_OTHER}
        return defaults | dict(recipe.arguments)

    def objection(self, agent: Offer, game: AnyGame) -> str | None:
        """Why the agent can't play the game, if it can't."""
        if agent.games and game.name not in agent.games:
            return f"it plays only {', '.join(agent.games)}"
        if beyond := game.traits & ~agent.traits:
            return f"it does not play {beyond} games"
        if agent.source.is_drop_in:
            return None
        reason: str | None = load_plugin(agent.source).classes["agent"][agent.name].objection(game)
        return reason

    def agents_for(self, game: AnyGame) -> list[Offer]:
        return [agent for agent in self.offers("agent") if not self.objection(agent, game)]

    def player(self, text: str, game: AnyGame, plugin: str | None = None) -> Recipe:
        """The recipe for an agent, which is refused if it can't play the game."""
        recipe = self.recipe("agent", text, plugin)
        if reason := self.objection(self.offer_behind(recipe), game):
            fitting = ", ".join(map(self.short_name, self.agents_for(game)[:20]))
            raise UsageError(
                f"{recipe.name} can't play {game.name}: {reason}; these can: {fitting}"
            )
        return recipe

    def experts(self, job: Job, game: AnyGame) -> list[Recipe]:
        """The agents that installed plugins put forward for a job, and that can play the game."""
        texts = [
            text
            for each in self.inventories
            if not (each.source.is_drop_in or each.error)
            for answer in load_plugin(each.source).call("arena_experts", job=job)
            for text in answer
        ]
        recipes = [self.recipe("agent", text) for text in texts]
        reasons = [self.objection(self.offer_behind(recipe), game) for recipe in recipes]
        if all(reasons):
            reason = f"{recipes[0].name} is the nearest, but {reasons[0]}" if recipes else "none is"
            raise UsageError(f"no agent can {job} {game.name}: {reason}; try `arena analyse`")
        return [recipe for recipe, reason in zip(recipes, reasons, strict=True) if not reason]

    def _named(self, kind: Kind, name: str) -> list[Offer]:
        """An installed name comes before a drop-in's, and the exact letter case before another."""
        fitting = [
            offer
            for offer in self.offers(kind)
            if name.lower() in (offer.name.lower(), offer.full_name.lower())
        ]
        exact = [offer for offer in fitting if name in (offer.name, offer.full_name)] or fitting
        return [offer for offer in exact if not offer.source.is_drop_in] or exact


def _take_stock(source: Source) -> Inventory:
    try:
        return read_inventory(source, describe(load_plugin(source)))
    except (Exception, SystemExit) as error:
        return Inventory(source, error=summarise(error))


def _probe_all(sources: Sequence[Source], sandboxed: bool, limits: Limits) -> Iterable[Inventory]:
    guests: set[Guest] = set()

    def probe(source: Source) -> Inventory:
        guest = Guest([source], limits, sandboxed=sandboxed)
        guests.add(guest)
        try:
            return read_inventory(source, guest.set_up("describe", source))
        except Forfeit as failure:
            return Inventory(source, error=failure.message)
        finally:
            guests.discard(guest)
            guest.close()

    pool = ThreadPoolExecutor(core_count())
    try:
        return list(pool.map(probe, sources))
    finally:  # After Ctrl-C, don't wait for an import that hangs.
        pool.shutdown(wait=False, cancel_futures=True)
        for guest in list(guests):
            guest.kill()
