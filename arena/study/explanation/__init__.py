"""Showing a search: its tree as text, as a drawing and step by step, and what pruning saves."""
