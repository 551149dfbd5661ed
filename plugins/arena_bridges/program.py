"""A program in any language as an agent, named by its command."""

import arena


class Command(arena.Program):
    """A program that speaks the arena's lines: `program:command=./bot`.

    Other options are sent to the program.
    """

    name = "program"
    _yields_name = True

    @property
    def executable(self) -> str:
        return self._command[0]
