"""Finds the setting that a tournament was refused for, among those that need plugins to check.

Loading plugins is slow, so this runs only after a refusal.
"""

from collections.abc import Iterator
from pathlib import Path

from arena.api.errors import UsageError
from arena.discovery.catalog import Catalog
from arena.discovery.interface import Interface
from arena.discovery.sources import find_sources
from arena.discovery.spec import build_game, build_trusted
from arena.tournament.config.document import Location
from arena.tournament.config.settings import Settings, limits_of
from arena.tournament.labels import find_entrant
from arena.tournament.openings import read_listed
from arena.tournament.plan import Plan


def first_refused(settings: Settings) -> tuple[Location, UsageError] | None:
    """The first setting that is refused on its own, and why."""
    checked: list[Location] = []
    try:
        checked.extend(_check_each(settings))
    except UsageError as error:
        return checked[-1], error
    return None


def _check_each(settings: Settings) -> Iterator[Location]:
    """Yield each setting's location, and then check that setting."""
    paths = settings.get("plugins", ())
    yield ("plugins",)
    find_sources(paths)
    if "game" not in settings:
        return
    sandboxed = settings.get("isolation") == "sandbox"
    limits, directory = limits_of(settings), settings.get("directory")
    given = {}
    for name in (name for name in Interface._fields if name in settings):
        yield (name,)
        given[name] = settings[name]
        Interface.checked(**given)
    plugins = [*paths, Interface.checked(**given)]
    catalog = Catalog(plugins, sandboxed=sandboxed, limits=limits, directory=directory)
    yield ("game",)
    game = build_game(catalog.spec("game", settings["game"]))
    entrants = Plan("", settings.get("agents", ())).entrants
    for index, entrant in enumerate(entrants):
        yield "agents", index
        if not (spec := catalog.player(entrant.agent, game)).source.is_drop_in:
            build_trusted(spec)
    openings = settings.get("openings", ())
    for index, line in enumerate(() if isinstance(openings, Path) else openings):
        yield "openings", index
        read_listed(game, line)
    is_field_listed = not (settings.get("all") or settings.get("ladder"))
    for reference in settings.get("gauntlet", ()) if is_field_listed else ():
        yield ("gauntlet",)
        find_entrant(entrants, reference)
