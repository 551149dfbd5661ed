"""OpenSpiel's games and its MCTS bot. OpenSpiel itself is imported on first use."""
