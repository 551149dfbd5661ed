"""Monte Carlo tree search with a network's priors and values, as in AlphaZero."""

from arena_agents.puct.agent import PUCT

__all__ = ["PUCT"]
