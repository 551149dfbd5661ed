"""Counterfactual regret minimisation: a small game's tree, its training, and the agent."""
