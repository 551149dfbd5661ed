"""Bridges to other programs' games and engines, each behind an extra."""
