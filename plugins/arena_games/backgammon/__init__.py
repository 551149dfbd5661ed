"""Backgammon: compiled move generation and evaluation, the notation, and the board's drawing."""
