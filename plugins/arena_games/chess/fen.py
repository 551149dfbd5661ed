"""Reads and writes Forsyth-Edwards notation. A position that is read is safe for the kernel."""

import re
from collections.abc import Callable, Sequence
from itertools import takewhile

from arena.kernel import REVERSIBLE, SEAT, lowest_bit, swap_bytes
from arena_games.chess.layout import (
    CHECKERS,
    KING,
    KNIGHT,
    MINE,
    MOVE_NUMBER,
    PAWN,
    PIECES,
    RIGHTS,
    THEIRS,
    WORDS,
)
from arena_games.squares import MIRROR, NAMES, bits_of, rows_of, squares_of

START = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"
COLOURS = ("White", "Black")
CASTLING = {"K": ("e1", "h1"), "Q": ("e1", "a1"), "k": ("e8", "h8"), "q": ("e8", "a8")}
MAX_COUNTER = 99_999
COUNTERS = {"hmvc": "halfmove clock", "fmvn": "move number"}
"""By their EPD opcodes."""
OPCODE = r"ac[dmns]|[abdps]m|[cv][0-9]|ce|draw_\w+|eco|id|nic|noop|pv|rc|resign|tc[gsr][si]|D[0-9]+"
"""EPD's other opcodes, and those of perft suites."""


def ranks_of(words: Sequence[int]) -> list[str]:
    """The board from the eighth rank down, with White in capitals."""
    white, black = (words[THEIRS], words[MINE]) if words[SEAT] else (words[MINE], words[THEIRS])
    marks = {letter: words[piece] & white for letter, piece in PIECES.items()}
    marks |= {letter.lower(): words[piece] & black for letter, piece in PIECES.items()}
    return rows_of(marks)[:: 1 if words[SEAT] else -1]


def write_fen(words: Sequence[int]) -> str:
    placement = re.sub(r"\.+", lambda gap: str(len(gap[0])), "/".join(ranks_of(words)))
    marked = [NAMES[square ^ MIRROR * words[SEAT]] for square in squares_of(words[RIGHTS])]
    castling = "".join(letter for letter, (_, rook) in CASTLING.items() if rook in marked) or "-"
    passed = next((name for name in marked if name[1] in "36"), "-")
    mover = "wb"[words[SEAT]]
    return f"{placement} {mover} {castling} {passed} {words[REVERSIBLE]} {words[MOVE_NUMBER]}"


def read_fen(text: str, set_up: Callable[[list[int]], list[int]]) -> list[int]:
    """The words of a FEN, or of an EPD line. `set_up` has the kernel find the checks."""
    fields = text.partition(";")[0].split()
    if len(fields) < 4:
        raise ValueError(f"a FEN has six fields, or the first four, as in {START}")
    placement, mover, castling, passed, *rest = fields
    if mover not in ("w", "b"):
        raise ValueError(f"the side to move is w or b, not {mover[:20]!r}")
    seat, cells = "wb".index(mover), _read_placement(placement)
    _check_material(cells)
    rights = _read_castling(castling, cells) | _read_en_passant(passed, cells, seat)

    if set_up(_words(cells, 1 - seat, 0))[CHECKERS]:
        raise ValueError(f"{COLOURS[1 - seat]} is in check, but {COLOURS[seat]} is to move")
    words = _words(cells, seat, rights)
    words[REVERSIBLE], words[MOVE_NUMBER] = _read_counters(rest, text)
    if not _could_be_checked(set_up(words)):
        raise ValueError(f"no move can have put {COLOURS[seat]} in check from all those pieces")
    return words


def _read_placement(placement: str) -> str:
    """One character a square, from a1 to h8."""
    if stray := re.search(r"[^1-8pnbrqkPNBRQK/]", placement):
        raise ValueError(f"{stray[0]!r} is no piece; use PNBRQK, pnbrqk and 1 to 8 for gaps")
    ranks = re.sub(r"\d", lambda gap: "." * int(gap[0]), placement).split("/")[::-1]
    if len(ranks) != 8:
        raise ValueError(f"a board has 8 ranks with / between them, not {len(ranks)}")
    for number, rank in enumerate(ranks, 1):
        if len(rank) != 8:
            raise ValueError(f"rank {number} has {len(rank)} squares, not 8")
    return "".join(ranks)


def _check_material(cells: str) -> None:
    for colour, letters in zip(COLOURS, ("PNBRQK", "pnbrqk"), strict=True):
        pawns, knights, bishops, rooks, queens, kings = map(cells.count, letters)
        if kings != 1:
            raise ValueError(f"{colour} has {kings} kings, not one")
        if pawns > 8:
            raise ValueError(f"{colour} has {pawns} pawns; the most is 8")
        promoted = sum(max(extra, 0) for extra in (knights - 2, bishops - 2, rooks - 2, queens - 1))
        if pawns + promoted > 8:
            raise ValueError(f"{colour} has more pieces than its missing pawns can have become")
    if "p" in (cells[:8] + cells[-8:]).lower():
        raise ValueError("a pawn stands on the first or the eighth rank")


def _read_castling(field: str, cells: str) -> int:
    letters = "" if field == "-" else field
    if len(CASTLING.keys() & letters) != len(letters):
        raise ValueError(f"the castling rights are - or some of KQkq, not {field[:20]!r}")
    for letter in letters:
        king, rook = CASTLING[letter]
        if cells[NAMES.index(king)] + cells[NAMES.index(rook)] != ("KR", "kr")[letter.islower()]:
            raise ValueError(f"castling right {letter} needs its king on {king} and rook on {rook}")
    return bits_of(NAMES.index(CASTLING[letter][1]) for letter in letters)


def _read_en_passant(field: str, cells: str, seat: int) -> int:
    if field == "-":
        return 0
    rank, forward, pawn = ("3", -8, "P") if seat else ("6", 8, "p")
    if field not in NAMES or field[1] != rank:
        raise ValueError(f"the en passant square is - or one on rank {rank}, not {field[:20]!r}")
    square = NAMES.index(field)
    if cells[square + forward] + cells[square] + cells[square - forward] != f"..{pawn}":
        raise ValueError(f"no pawn has just passed {field}, so the en passant square is -")
    return 1 << square


def _read_counters(fields: list[str], text: str) -> tuple[int, int]:
    """The halfmove clock and the move number, from `fields` or from EPD's operations.

    Other operations are skipped. The last may lack its `;`, if its opcode shows what it is.
    """
    given = list(takewhile(lambda field: not _begins_operation(field, text), fields))
    if len(given) > len(COUNTERS):
        raise ValueError(f"{given[2][:20]!r} follows the sixth field, which is a FEN's last")
    counters = dict(zip(COUNTERS, [*given, *["0", "1"][len(given) :]], strict=True))
    counters |= re.findall(r"[\s;](hmvc|fmvn)\b\s*([^\s;]*)", re.sub(r'"[^"]*"', "", text))
    for opcode, field in counters.items():
        if not re.fullmatch(r"[0-9]{1,9}", field) or int(field) > MAX_COUNTER:
            name = COUNTERS[opcode]
            raise ValueError(f"the {name} runs from 0 to {MAX_COUNTER}, not {field[:20]!r}")
    return int(counters["hmvc"]), max(int(counters["fmvn"]), 1)


def _begins_operation(field: str, text: str) -> bool:
    if ";" in text:
        return field[0].isalpha() and field != "moves"
    return field in COUNTERS or re.fullmatch(OPCODE, field) is not None


def _words(cells: str, seat: int, rights: int) -> list[int]:
    words = [0] * WORDS
    for square, cell in enumerate(cells):
        if cell != ".":
            bit = 1 << (square ^ MIRROR * seat)
            words[PIECES[cell.upper()]] |= bit
            words[MINE if cell.islower() == seat else THEIRS] |= bit
    words[SEAT], words[RIGHTS] = seat, swap_bytes(rights) if seat else rights
    return words


def _could_be_checked(words: list[int]) -> bool:
    """A double check uncovers a slider, and the piece that moved has left that slider's line."""
    checkers = squares_of(words[CHECKERS])
    if len(checkers) != 2:
        return len(checkers) < 2
    king = lowest_bit(words[KING] & words[MINE])
    (up, right), (other_up, other_right) = (
        (c // 8 - king // 8, c % 8 - king % 8) for c in checkers
    )
    in_line = up * other_right == other_up * right
    return not in_line and words[CHECKERS] & ~(words[PAWN] | words[KNIGHT]) != 0
