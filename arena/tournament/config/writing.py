"""Writes a plan as a tournament file."""

from typing import Any

import tomlkit

from arena.tournament.config.settings import Settings, settings_of
from arena.tournament.plan import Plan


def config_text(plan: Plan) -> str:
    """A tournament file that gives this plan."""
    document = tomlkit.document()
    for name, value in settings_of(plan).items():
        if isinstance(value, list):
            items = tomlkit.array()
            items.extend(map(_inline, value))
            document[name] = items.multiline(len(value) > 1)
        elif name == "seed" and abs(value) >= 2**63:  # TOML's integers have 64 bits.
            document[name] = str(value)
        else:
            document[name] = value
    return document.as_string()


def _inline(item: str | Settings) -> Any:
    if isinstance(item, str):
        return item
    (table := tomlkit.inline_table()).update(item)
    return table
