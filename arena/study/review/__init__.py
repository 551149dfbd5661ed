"""Judging the moves of stored matches: which threw a result away, and what was better."""
