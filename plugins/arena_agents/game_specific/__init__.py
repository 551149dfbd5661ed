"""Agents that each play one game: battleship, the prisoner's dilemma or hold'em."""

from arena_agents.game_specific.density import Density
from arena_agents.game_specific.dilemma import (
    AlwaysCooperate,
    AlwaysDefect,
    Grudger,
    Pavlov,
    TitForTat,
)
from arena_agents.game_specific.equity import Equity

__all__ = ["AlwaysCooperate", "AlwaysDefect", "Density", "Equity", "Grudger", "Pavlov", "TitForTat"]
