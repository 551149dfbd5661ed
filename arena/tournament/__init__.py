"""A tournament: a plan is resolved, its format picks the matches, and the runner stores them."""
