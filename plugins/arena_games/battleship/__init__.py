"""Battleship: the rules, what the shots so far allow, and the charts."""
