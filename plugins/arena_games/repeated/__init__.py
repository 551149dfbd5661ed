"""Three games in which every seat moves at once, round after round."""
