"""A `BoardGame`'s state: the bytes of these words, which its compiled rules use as they are.

word 0   SEAT         who moves, 0 or 1
word 1   REVERSIBLE   always 0
word 2   HAS_LOST     whether the last move won
word 3   FIRST_CELL   from here on the cells, by rows
"""

from arena.kernel.rules import FIRST_WORD

HAS_LOST, FIRST_CELL = FIRST_WORD, FIRST_WORD + 1
