"""Child processes and the clocks that watch them. Nothing here knows about games."""
