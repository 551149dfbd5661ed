"""`arena serve`: the database and a game against an agent, in a browser."""

HOST = "127.0.0.1"
PORT = 8000
MAX_GAMES = 8
"""The most games in progress, by default."""
