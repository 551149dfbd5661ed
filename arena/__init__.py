"""The arena: games and agents as plugins, tournaments, and a database of every search."""

from arena.agent import Agent
from arena.box import Box
from arena.cache import cache_dir
from arena.errors import ArenaError, UsageError
from arena.game import CHANCE, SIMULTANEOUS, Game
from arena.hooks import FinishedMatch, FinishedTournament, hookimpl
from arena.picture import Picture, Shape
from arena.trace import Trace
from arena.traits import Trait
from arena.turn import MAX_DEPTH, Budget, OutOfBudget, Seen, Stats, Turn

__all__ = [
    "CHANCE",
    "MAX_DEPTH",
    "SIMULTANEOUS",
    "Agent",
    "ArenaError",
    "Box",
    "Budget",
    "FinishedMatch",
    "FinishedTournament",
    "Game",
    "OutOfBudget",
    "Picture",
    "Seen",
    "Shape",
    "Stats",
    "Trace",
    "Trait",
    "Turn",
    "UsageError",
    "cache_dir",
    "hookimpl",
]
