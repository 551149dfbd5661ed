"""Processes that do a duty in batches, and are replaced if they die."""
