"""Agents from game theory: an equilibrium found by CFR+, and a best response to past play."""

from arena_agents.equilibrium.best_response import BestResponse
from arena_agents.equilibrium.cfr.agent import CFR

__all__ = ["CFR", "BestResponse"]
