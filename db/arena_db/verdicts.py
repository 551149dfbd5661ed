"""A review's verdict on a move, and how verdicts are stored."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from sqlalchemy import Connection, insert

from arena_db import schema


class Verdict(NamedTuple):
    """Fields are named for their columns. Values are for the seat that moved."""

    match_id: int
    ply: int
    method: Literal["exact", "search"]
    judge: str
    budget: int
    """The nodes that each of the judge's searches might spend."""
    depth: int | None
    value: float
    """What the move that was played is worth."""
    best: str
    best_value: float
    line: str | None
    """The path that begins with a better move, where there is one."""
    blunder: bool
    threw: Literal["win", "draw"] | None
    """The result that the move is proven to have thrown away."""
    horizon: bool
    """Whether the agent's own value collapsed at its next move."""


def add_verdicts(connection: Connection, verdicts: Sequence[Verdict]) -> None:
    """In one transaction. A move's new verdict takes the place of its old one."""
    replace = insert(schema.verdicts).prefix_with("OR REPLACE")
    with connection.begin():
        connection.execute(replace, [verdict._asdict() for verdict in verdicts])
