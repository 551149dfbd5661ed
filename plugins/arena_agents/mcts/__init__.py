"""Monte Carlo tree search, over states and over information sets."""

from arena_agents.mcts.ismcts import ISMCTS
from arena_agents.mcts.mcts import MCTS

__all__ = ["ISMCTS", "MCTS"]
