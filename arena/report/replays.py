"""The matches that a page replays: as many as there is room for, each with its boards."""

import logging
from typing import Any

from arena.api.errors import summarise
from arena.api.game import AnyGame
from arena.match.steps import first_state, replay
from arena.report.drawings import Drawings, Legend
from arena.report.endings import ending_text
from arena.report.labels import shortened
from arena.report.packing import Ranks, as_json, pack_log, pack_match, pack_move
from arena.report.redaction import redact
from arena_db.queries.overview import Brief
from arena_db.records import MatchRecord, Row

MAX_PLIES = 20_000
MAX_BYTES = 9_500_000
"""Replays are added until a page has this size, which is safely under 10 MB."""

log = logging.getLogger("arena")


class Replays:
    """Without a game, or where the game fails, a replay has its moves and no boards."""

    def __init__(self, game: AnyGame | None, ranks: Ranks) -> None:
        self.room = 0
        """The bytes that replays may still take."""
        self.packed: list[Row] = []
        self.parts: list[Any] = []
        self._board = None if game is None else (game, Drawings(game))
        self._ranks = ranks
        self._has_warned = False

    def add(self, match: int, record: MatchRecord) -> None:
        """The first match that does not fit uses up the room, and is left out."""
        if len(record.moves) > MAX_PLIES:
            return
        packed = self._pack(match, record)
        new_parts = self._board[1].parts[len(self.parts) :] if self._board else []
        self.room -= len(as_json([packed, new_parts]))
        if self.room >= 0:
            self.packed.append(packed)
            self.parts += new_parts

    def _pack(self, match: int, record: MatchRecord) -> Row:
        brief = Brief(match, record.ending, len(record.moves), record.results)
        frames, legend = self._frames(match, record)
        return {
            "match": pack_match(brief, self._ranks),
            "opening": record.opening_plies,
            "moves": [pack_move(move) for move in record.moves],
            "frames": frames,
            "names": shortened([redact(each.agent) for each in record.results]),
            "sides": legend.sides,
            "ending": ending_text(record, legend.ending),
            # What an agent printed is its author's, and is shown only to explain a failure.
            "logs": [pack_log(entry) for entry in record.logs if entry.message],
        }

    def _frames(self, match: int, record: MatchRecord) -> tuple[list[Any], Legend]:
        """For the start and each node: how many moves led there, and how the drawing changed."""
        if self._board:
            game, drawings = self._board
            try:
                start = first_state(game, record.position)
                steps = list(replay(game, start, [move.move for move in record.moves]))
                counts = [0, *(len(taken.moves) for taken in steps)]
                frames = list(zip(counts, drawings.replayed(start, steps), strict=True))
                return frames, drawings.legend
            except Exception as error:
                if not self._has_warned:
                    log.warning(f"match {match} has no boards, nor may others: {summarise(error)}")
                self._has_warned = True
        return [(0, []), *[(1, [])] * len(record.moves)], Legend()
