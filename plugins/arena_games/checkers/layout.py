"""How a checkers position and a move lie in words.

The board is always seen from the mover's side, so that men move to higher bits and the rules need
no colours. Black sees the usual diagram; for White the rows are mirrored.

    the squares' numbers           their bits, for Black
    .  1  .  2  .  3  .  4         .  1  .  3  .  5  .  7
    5  .  6  .  7  .  8  .         8  . 10  . 12  . 14  .
    :                    :         :                    :
    29 . 30  . 31  . 32  .         56 . 58  . 60  . 62  .

A move is its origin and the direction of each hop. A plain step has no jumps and one direction.

    | ... | 14 13  | 12 11 | 10 .. 7 | 6     | 5 .. 0 |
    | ... | second | first | jumps   | White | origin |
"""

from arena.kernel import FIRST_WORD

MINE, THEIRS, KINGS, WORDS = range(FIRST_WORD, FIRST_WORD + 4)
WHITE_AT, JUMPS_AT, DIRECTIONS_AT = 6, 7, 11
STEPS = (7, 9, -9, -7)
"""The change of square in each direction. Men take only the first two."""


def origin_of(move: int) -> int:
    return move & 63


def jumps_of(move: int) -> int:
    return move >> JUMPS_AT & 15


def step_of(move: int, hop: int) -> int:
    return STEPS[move >> DIRECTIONS_AT + 2 * hop & 3]
