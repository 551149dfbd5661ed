"""Games and evaluations that are written over an array of cells, and compiled by `jit`.

A board is a 2-D array of `int64`. The first seat's pieces are positive, the second's negative, and
0 is empty. A player is 1 or -1.
"""
