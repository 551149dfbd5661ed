"""Child processes, their limits, the protocol and the sandbox. Nothing here knows about games."""
