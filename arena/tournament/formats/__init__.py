"""Tournament formats. `format.py` is the interface, and `choice.py` picks a plan's format."""
