"""Rewrites a function's body in the subset that Numba compiles.

`Statements` extends `Calls`, which extends `Expressions`. Each takes one kind of node.
`libraries` has the calls that are better written another way.
"""
