"""The game that a stored tournament was played under, for replaying its matches."""

from collections.abc import Sequence

from arena.api.errors import UsageError
from arena.discovery.catalog import Catalog
from arena.discovery.objects import PLUGIN
from arena.discovery.spec import Spec, build_game
from arena_db.records import TournamentRecord


def stored_game(record: TournamentRecord, catalog: Catalog) -> Spec:
    """A database may be a stranger's, so a path in it is never loaded: `--plugins` must name it."""
    try:
        spec = catalog.stored("game", record.game, record.game_plugin, record.game_files)
    except UsageError:
        if record.game_plugin == PLUGIN:
            raise
        paths: Sequence[str] = record.plan["plugins"]
        way_out = f"add --plugins {paths[0]}" if paths else "install its plugin"
        raise UsageError(f"the game {record.game} is not loaded", hint=way_out) from None
    if (now := build_game(spec).rules_version) != record.rules_version:
        raise UsageError(
            f"{record.game} was played under version {record.rules_version} of its rules, "
            f"and this is version {now}",
            hint="install the older plugin",
        )
    return spec
