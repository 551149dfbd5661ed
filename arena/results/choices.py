"""The words that queries take, apart from the queries so that `arena --help` needs no database."""

from typing import Literal

Outcome = Literal["win", "draw", "loss", "forfeit", "error"]
Table = Literal["results", "moves", "matches", "logs", "verdicts", "entrants", "tournaments"]
