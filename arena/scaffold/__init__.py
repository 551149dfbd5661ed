"""Starting points: an agent, a game or a package that works as written, each with its test."""
