"""The bundled agents. Importing them must stay cheap: Numba loads only when a kernel is used."""

import arena
from arena_agents.mcts import MCTS
from arena_agents.random import Random

__all__: list[str] = []


@arena.hookimpl
def arena_agents() -> list[type[arena.Agent]]:
    return [
        Random,
        MCTS,
    ]
