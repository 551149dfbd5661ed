"""Checks that an agent's search is the algorithm that it is said to be.

trees      small made-up trees, as games
cases      the positions that an agent is tried in: trees, and a real game's
visits     what the agent's process recorded, set on the whole tree
judge      the faults that the visits show
drawing    a failing tree as text
suite      asks the agent, smallest tree first
"""

from typing import Literal, get_args

Algorithm = Literal["minimax", "alphabeta", "expectiminimax"]
ALGORITHMS: tuple[Algorithm, ...] = get_args(Algorithm)
