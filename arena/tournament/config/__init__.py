"""A plan as users write it: as flags, or as a TOML file whose keys are the flags' names.

Both give the flat `settings`. `keys` declares what a file may hold,
`reading` checks a file against that, and `writing` makes a file from a plan.
"""
