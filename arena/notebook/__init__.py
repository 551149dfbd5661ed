"""Calls for an interactive session: one match, one game, and a tournament's charts."""
