"""The classes of game: what a game declares, and what an agent can play."""

from enum import Flag, auto


class Trait(Flag):
    """A way in which a game departs from two seats, open, taking turns, with one's gain the
    other's loss. Combine them with `|`."""

    NONE = 0
    CHANCE = auto()
    HIDDEN = auto()
    SIMULTANEOUS = auto()
    CONTINUOUS = auto()
    GENERAL_SUM = auto()
    SOLO = auto()
    MULTIPLAYER = auto()
    ALL = CHANCE | HIDDEN | SIMULTANEOUS | CONTINUOUS | GENERAL_SUM | SOLO | MULTIPLAYER

    def __str__(self) -> str:
        return ", ".join(str(trait.name).lower().replace("_", "-") for trait in self)
