"""Replays a stored match, whole or as one seat saw it."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from arena.api.game import AnyGame
from arena.match.steps import first_state, replay, seen_by
from arena_db.records import MatchRecord, MoveRecord, Row


class Frame(NamedTuple):
    """The moves of one node, and the board after them. The first frame has no moves."""

    moves: Sequence[MoveRecord]
    drawing: str


def frames(game: AnyGame, record: MatchRecord, seat: int | None) -> Iterator[Frame]:
    def draw(state: object) -> str:
        return game.draw(state) if seat is None else game.draw_view(game.view(state, seat))

    state, stored = first_state(game, record.position), iter(record.moves)
    yield Frame([], draw(state))
    for taken in replay(game, state, [move.move for move in record.moves]):
        moves = list(islice(stored, len(taken.moves)))
        if seat is not None:  # Another seat's statistics would reveal what it holds.
            heard = dict(seen_by(game, taken, seat))
            moves = [
                move if mover == seat else MoveRecord(move.ply, move.seat, heard[mover])
                for move, mover in zip(moves, taken.movers, strict=True)
                if mover in heard
            ]
        yield Frame(moves, draw(taken.after))


def move_rows(match: int, record: MatchRecord, moves: Iterable[MoveRecord]) -> list[Row]:
    agents: dict[int | None, str] = {result.seat: result.agent for result in record.results}
    return [{"match": match, "agent": agents.get(move.seat), **move._asdict()} for move in moves]
