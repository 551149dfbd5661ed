"""A person against agents: one more kind of seat, at the same referee's table."""
