"""Tuning an agent's options by play. Its schedule is `tournament/formats/spsa.py`."""
