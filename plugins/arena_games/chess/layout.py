"""How a chess position and a move lie in words.

The board is always seen from the mover's side, so that pawns move up and the rules need no
colours. For Black the ranks are mirrored: bit 0 is a8.

    56 57 58 59 60 61 62 63      the opponent's back rank
     :                    :
     8  9 10 11 12 13 14 15      the mover's pawns start here
     0  1  2  3  4  5  6  7      the mover's back rank, files a to h

A move's squares are seen in the same way. Castling is the king's move of two squares.

    | 18    | 17 .. 15  | 14 .. 12 | 11 .. 6 | 5 .. 0 |
    | Black | promotion | piece    | target  | origin |
"""

from arena.kernel import FIRST_WORD

# A kind of piece is named by the word that holds its squares, of both colours.
PAWN, KNIGHT, BISHOP, ROOK, QUEEN, KING, MINE, THEIRS = range(FIRST_WORD, FIRST_WORD + 8)
RIGHTS = THEIRS + 1
"""The rooks that may castle, and the square where a pawn can be taken en passant."""
MOVE_NUMBER = RIGHTS + 1
CHECKERS, PINNED, WORDS = range(MOVE_NUMBER + 1, MOVE_NUMBER + 4)

PIECES = dict(zip("PNBRQK", range(PAWN, KING + 1), strict=True))
A1, B1, C1, D1, E1, F1, G1, H1 = range(8)
DARK_SQUARES = 0xAA55AA55AA55AA55

TARGET_AT, PIECE_AT, PROMOTION_AT, BLACK_AT = 6, 12, 15, 18


def origin_of(move: int) -> int:
    return move & 63


def target_of(move: int) -> int:
    return move >> TARGET_AT & 63


def piece_of(move: int) -> int:
    return move >> PIECE_AT & 7


def promotion_of(move: int) -> int:
    """The new piece, or 0."""
    return move >> PROMOTION_AT & 7
