"""Portable Draughts Notation (PDN): a move's text, and a position's FEN."""

import re
from collections.abc import Iterator, Sequence

import arena
from arena.kernel import SEAT, swap_bytes
from arena_games.checkers.layout import (
    KINGS,
    MINE,
    THEIRS,
    WHITE_AT,
    WORDS,
    jumps_of,
    origin_of,
    step_of,
)
from arena_games.squares import MIRROR, rows_of

START = "B:W21-32:B1-12"
COLOURS = {"B": "Black", "W": "White"}
SQUARES = dict(enumerate((at for at in range(64) if (at + at // 8) % 2), 1))
"""The square that has each number."""
CROWNING = {"B": range(29, 33), "W": range(1, 5)}
MAX_PIECES = 12


def path_of(move: int) -> list[int]:
    """The numbers of the squares that the piece stands on, from first to last."""
    squares, jumps = [origin_of(move)], jumps_of(move)
    for hop in range(jumps or 1):
        squares.append(squares[-1] + step_of(move, hop) * (2 if jumps else 1))
    mirror = MIRROR * (move >> WHITE_AT & 1)
    return [(square ^ mirror) // 2 + 1 for square in squares]


def write_move(move: int) -> str:
    return ("x" if jumps_of(move) else "-").join(map(str, path_of(move)))


def read_move(legal: Sequence[int], text: str) -> int:
    """A move by its whole path, or by its two ends where no other move has them."""
    shown, plain = repr(text[:60]), text.strip().lower()
    if not re.fullmatch(r"[0-9]{1,2}([-x][0-9]{1,2})+", plain):
        raise arena.UsageError(f"{shown} is malformed", hint="write a move as in 11-15 or 15x24x31")
    path = [int(number) for number in re.split("[-x]", plain)]
    meant = [move for move in legal if path_of(move) == path]
    meant = meant or [move for move in legal if [path_of(move)[0], path_of(move)[-1]] == path]
    if not meant:
        listed = " ".join(map(write_move, legal)) or "none"
        why = "capture is compulsory, so " if legal and jumps_of(legal[0]) else ""
        raise arena.UsageError(
            f"{shown} is not a legal move", hint=f"{why}the legal ones are {listed}"
        )
    if len(meant) > 1:
        raise arena.UsageError(
            f"{shown} is ambiguous", hint=f"write {' or '.join(map(write_move, meant))}"
        )
    return meant[0]


def diagram(words: Sequence[int]) -> list[str]:
    """The board with Black's side on top: `b` and `w` are men, `B` and `W` kings."""
    black, white = (words[THEIRS], words[MINE]) if words[SEAT] else (words[MINE], words[THEIRS])
    kings = words[KINGS]
    marks = {"b": black & ~kings, "w": white & ~kings, "B": black & kings, "W": white & kings}
    return rows_of(marks)[:: -1 if words[SEAT] else 1]


def write_fen(words: Sequence[int]) -> str:
    cells = "".join(diagram(words))

    def piece_list(colour: str) -> str:
        own = [(number, cells[at]) for number, at in SQUARES.items() if cells[at].upper() == colour]
        return colour + ",".join(
            f"K{number}" if cell.isupper() else str(number) for number, cell in own
        )

    return f"{'BW'[words[SEAT]]}:{piece_list('W')}:{piece_list('B')}"


def read_fen(text: str) -> list[int]:
    plain = "".join(text.partition(";")[0].split()).upper()
    plain = plain.removeprefix('[FEN"').removesuffix('"]').removesuffix(".")
    mover, *piece_lists = plain.split(":")
    colours = sorted(piece_list[:1] for piece_list in piece_lists)
    if mover not in COLOURS or colours != list(COLOURS):
        raise ValueError("write the mover, then each side's squares, as in B:W18,24,K10:B1-4,K22")
    words = [0] * WORDS
    for piece_list in piece_lists:
        colour, side = piece_list[0], MINE if piece_list[0] == mover else THEIRS
        for number, is_king in _read_pieces(piece_list[1:]):
            bit = 1 << SQUARES[number]
            if bit & (words[MINE] | words[THEIRS]):
                raise ValueError(f"square {number} is given twice")
            if number in CROWNING[colour] and not is_king:
                raise ValueError(f"a {COLOURS[colour]} man on {number} is crowned; write K{number}")
            words[side] |= bit
            if is_king:
                words[KINGS] |= bit
        if (count := words[side].bit_count()) > MAX_PIECES:
            raise ValueError(f"{COLOURS[colour]} has {count} pieces; the most is {MAX_PIECES}")
    if not words[THEIRS]:
        raise ValueError("the side that moved last has no piece")
    if mover == "W":
        words = [swap_bytes(word) for word in words]
        words[SEAT] = 1
    return words


def _read_pieces(text: str) -> Iterator[tuple[int, bool]]:
    """Each piece's number, and whether it is a king."""
    for item in text.split(",") if text else ():
        found = re.fullmatch(r"(K?)([0-9]{1,2})(?:-K?([0-9]{1,2}))?", item)
        if not found or not 1 <= int(found[2]) <= int(found[3] or found[2]) <= len(SQUARES):
            raise ValueError(f"{item[:20]!r} is no square; write 1 to 32, as in 7, K7 or 5-8")
        for number in range(int(found[2]), int(found[3] or found[2]) + 1):
            yield number, bool(found[1])
