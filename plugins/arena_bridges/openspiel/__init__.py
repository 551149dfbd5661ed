"""OpenSpiel's games and its MCTS bot. Only `library` and `bot` import OpenSpiel, on first use."""
