"""A seat is the referee's handle on an agent, wherever that runs."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

from arena.api.box import Box
from arena.api.errors import UsageError
from arena.api.game import find_point
from arena.match.legality import RESIGNED
from arena.match.player import MoveRequest, News, Seeds
from arena.process.deadline import Allowance, Timing
from arena.process.forfeit import Forfeit, Resignation


class MoveReply(NamedTuple):
    move: Any
    """One of the request's own moves."""
    stats: Sequence[Any]
    """In the order of `stats.NAMES`."""
    timing: Timing
    trace: Any = None


class Seat(Protocol):
    """`start` and `choose` raise Forfeit. `finish` is always called, and returns the output."""

    def start(self, seat: int, seeds: Seeds) -> None: ...

    def choose(self, request: MoveRequest, allowance: Allowance) -> MoveReply: ...

    def take_output(self) -> str | None:
        """What the agent has printed so far, which `finish` then leaves out."""

    def finish(self, payoffs: Sequence[float] | None, news: News = ()) -> str | None: ...


def legal_move(moves: Sequence[Any], chosen: object) -> Any:
    """The move that a `Player` names by its index or, in a `Box`, by its text."""
    if type(chosen) is int and 0 <= chosen < len(moves):
        return moves[chosen]
    if isinstance(chosen, str) and isinstance(moves, Box):
        try:
            return find_point(moves, chosen)
        except UsageError as error:
            raise Forfeit("illegal", str(error)) from None
    if chosen == RESIGNED:
        raise Resignation
    raise Forfeit("illegal", "sent a reply with no move in it")
