"""Finding plugins, and turning `name:key=value` into a game or an agent."""
