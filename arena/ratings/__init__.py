"""From results to ratings, intervals and verdicts."""
