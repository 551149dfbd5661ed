"""What this package offers to the arena, which finds it through `pyproject.toml`."""

import arena

from .game import Kalah
from .sower import Sower


@arena.hookimpl
def arena_games() -> list[type[Kalah]]:
    return [Kalah]


@arena.hookimpl
def arena_agents() -> list[type[arena.Agent]]:
    return [Sower]
