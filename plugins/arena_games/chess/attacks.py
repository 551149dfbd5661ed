"""The squares that a piece attacks."""

from collections.abc import Sequence

from arena.kernel import Words, shift_right
from arena_games.chess.layout import BISHOP, KING, KNIGHT, MINE, PAWN, QUEEN, ROOK, THEIRS
from arena_games.squares import COLUMN_A, COLUMN_H, FALLING, RISING, Step, bits_of, ray, squares_of

RANK, FILE, DIAGONAL, ANTIDIAGONAL = range(4)
KNIGHT_STEPS = [
    (right, up) for right in range(-2, 3) for up in range(-2, 3) if abs(right * up) == 2
]


def leaps(square: int, steps: Sequence[Step]) -> int:
    return bits_of(target for step in steps for target in ray(square, step)[:1])


KNIGHT_ATTACKS = [leaps(square, KNIGHT_STEPS) for square in range(64)]
KING_ATTACKS = [leaps(square, RISING + FALLING) for square in range(64)]
RAYS = [[bits_of(ray(square, step)) for step in RISING + FALLING] for square in range(64)]
RAY = [[sum(bits for bits in RAYS[a] if bits >> b & 1) for b in range(64)] for a in range(64)]
"""The squares from one, through another, to the edge."""
BETWEEN = [[RAY[a][b] & RAY[b][a] for b in range(64)] for a in range(64)]


def halves(square: int, line: int) -> list[list[int]]:
    return [ray(square, RISING[line]), ray(square, FALLING[line])]


OBSTACLES = [
    [bits_of(at for half in halves(square, line) for at in half[:-1]) for line in range(4)]
    for square in range(64)
]
"""Where a piece can block a line through a square: anywhere but at its ends."""


def blocking(square: int, line: int, occupied: int) -> int:
    """A line's obstacles as a number below 64. One product gathers them in the top six bits."""
    gather = 0x0080402010080400 >> (square & 7) if line == FILE else COLUMN_A << 1
    return shift_right((occupied & OBSTACLES[square][line]) * gather, 58)


def reaches(square: int, line: int) -> list[int]:
    """A slider's attacks along a line, for each value of `blocking`."""
    attacks = {0: bits_of(at for half in halves(square, line) for at in half)}
    for at in squares_of(OBSTACLES[square][line]):
        behind = RAY[square][at] & ~BETWEEN[square][at] & ~(1 << at)
        attacks |= {occupied | 1 << at: bits & ~behind for occupied, bits in attacks.items()}
    table = [0] * 64
    for occupied, bits in attacks.items():
        table[blocking(square, line, occupied)] = bits
    return table


REACHES = [[reaches(square, line) for line in range(4)] for square in range(64)]


def slide(square: int, line: int, occupied: int) -> int:
    return REACHES[square][line][blocking(square, line, occupied)]


def bishop_attacks(square: int, occupied: int) -> int:
    return slide(square, DIAGONAL, occupied) | slide(square, ANTIDIAGONAL, occupied)


def rook_attacks(square: int, occupied: int) -> int:
    return slide(square, RANK, occupied) | slide(square, FILE, occupied)


def piece_attacks(piece: int, square: int, occupied: int) -> int:
    """The attacks of a knight, bishop, rook or queen."""
    if piece == KNIGHT:
        return KNIGHT_ATTACKS[square]
    diagonals = 0 if piece == ROOK else bishop_attacks(square, occupied)
    return diagonals if piece == BISHOP else diagonals | rook_attacks(square, occupied)


def attacks_up(pawns: int) -> int:
    """The attacks of the mover's pawns."""
    return (pawns & ~COLUMN_A) << 7 | (pawns & ~COLUMN_H) << 9


def attacks_down(pawns: int) -> int:
    """The attacks of the opponent's pawns."""
    return shift_right(pawns & ~COLUMN_A, 9) | shift_right(pawns & ~COLUMN_H, 7)


def sliders_to(state: Words, square: int, occupied: int) -> int:
    """The bishops, rooks and queens of both sides that see a square."""
    diagonal = bishop_attacks(square, occupied) & (state[BISHOP] | state[QUEEN])
    return diagonal | rook_attacks(square, occupied) & (state[ROOK] | state[QUEEN])


def leapers_to(state: Words, square: int) -> int:
    """The pawns, knights and kings of both sides that attack a square."""
    pawns = attacks_up(1 << square) & state[THEIRS] | attacks_down(1 << square) & state[MINE]
    knights, kings = KNIGHT_ATTACKS[square] & state[KNIGHT], KING_ATTACKS[square] & state[KING]
    return pawns & state[PAWN] | knights | kings


def attackers(state: Words, square: int, occupied: int) -> int:
    """The pieces of both sides that would attack a square if only those on `occupied` stood."""
    return (leapers_to(state, square) | sliders_to(state, square, occupied)) & occupied
