"""A chess move's text: UCI is written, and standard algebraic notation (SAN) is read too."""

import re
from collections.abc import Sequence

import arena
from arena_games.chess.layout import (
    BLACK_AT,
    KING,
    PAWN,
    PIECES,
    origin_of,
    piece_of,
    promotion_of,
    target_of,
)
from arena_games.squares import MIRROR, NAMES

PROMOTIONS = {0: ""} | {piece: letter.lower() for letter, piece in PIECES.items()}
CASTLINGS = {"O-O": 2, "O-O-O": -2}
"""How far the king goes."""
UCI = r"(?i)([a-h][1-8])-?([a-h][1-8])=?([nbrq]?)"
SAN = r"([PNBRQK]?)([a-h]?)([1-8]?)[-x:]?([a-h][1-8])=?([NBRQnbrq]?)"


def write_move(move: int) -> str:
    mirror = MIRROR * (move >> BLACK_AT)
    origin, target = NAMES[origin_of(move) ^ mirror], NAMES[target_of(move) ^ mirror]
    return origin + target + PROMOTIONS[promotion_of(move)]


def read_move(legal: Sequence[int], text: str) -> int:
    shown = repr(text[:60])
    meant = _fitting(legal, text.strip().removesuffix("e.p.").rstrip("+#!? "))
    if meant is None:
        raise arena.UsageError(
            f"{shown} is malformed", hint="write a move as in g1f3, Nf3, e8=Q or O-O"
        )
    if not meant:
        listed = " ".join(sorted(map(write_move, legal))) or "none"
        raise arena.UsageError(f"{shown} is not a legal move", hint=f"the legal ones are {listed}")
    if len(meant) > 1:
        raise arena.UsageError(
            f"{shown} is ambiguous", hint=f"write {' or '.join(map(write_move, meant))}"
        )
    return meant[0]


def _fitting(legal: Sequence[int], text: str) -> list[int] | None:
    """The moves that the text may mean, or None if it is in neither notation."""
    if reach := CASTLINGS.get(text.upper().replace("0", "O")):
        return [m for m in legal if piece_of(m) == KING and target_of(m) - origin_of(m) == reach]
    if found := re.fullmatch(UCI, text):
        pattern = "".join(found.groups()).lower()
    elif found := re.fullmatch(SAN, text):
        letter, file, rank, target, promotion = found.groups()
        piece = PIECES[letter or "P"]
        legal = [move for move in legal if piece_of(move) == piece]
        any_file = target[0] if piece == PAWN else "."  # A pawn that captures names its file.
        pattern = (file or any_file) + (rank or ".") + target + promotion.lower()
    else:
        return None
    return [move for move in legal if re.match(pattern, write_move(move))]
