"""Depth-limited searches for games with chance, or with any number of seats."""

from arena_agents.expectiminimax.expectiminimax import Expectiminimax
from arena_agents.expectiminimax.maxn import Maxn

__all__ = ["Expectiminimax", "Maxn"]
