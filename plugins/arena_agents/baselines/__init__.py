"""Baselines to measure other agents against: random play, and one ply on the evaluation."""

from arena_agents.baselines.greedy import Greedy
from arena_agents.baselines.random import Random

__all__ = ["Greedy", "Random"]
