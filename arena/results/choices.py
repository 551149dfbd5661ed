"""The choices that queries take. They are apart so that `arena --help` imports no SQL library."""

from typing import Literal

Outcome = Literal["win", "draw", "loss", "forfeit", "error"]
Table = Literal["results", "moves", "matches", "logs", "verdicts", "entrants", "tournaments"]
