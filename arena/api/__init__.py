"""All that a plugin's author reads: games, agents, turns, limits, hooks and errors."""
