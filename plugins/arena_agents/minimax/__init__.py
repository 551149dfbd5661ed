"""Minimax and its refinements, for two-seat, zero-sum games with no chance and nothing hidden."""

from arena_agents.minimax.alphabeta import AlphaBeta
from arena_agents.minimax.minimax import Minimax
from arena_agents.minimax.pvs import PVS
from arena_agents.minimax.solver import Solver

__all__ = ["PVS", "AlphaBeta", "Minimax", "Solver"]
