"""A tournament as one HTML file, which needs no server and no network."""

REPLAYS = 1_000
"""The most matches that a page replays, by default."""
