"""The searches that Numba compiles. Each is compiled once, and serves every game that it can play.

In `alphabeta`, `pvs` and `solver` a score is an integer for the seat to move: an evaluation, or a
terminal score (a mate score, in chess), which `ending` makes from a payoff and its distance from
the root.

A module holds the compiled functions first, then the class that calls them from Python.
`expectiminimax` and `puct` are called from their agents' own packages.
"""

from arena.kernel import BoardEvaluation

scores = BoardEvaluation._scores
"""The conversions between a score and the value of an evaluation that is not a kernel's."""

MAX_PLY = 128
"""No depth-limited search looks further, extensions and quiescence included."""
