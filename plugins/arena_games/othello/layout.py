"""How an Othello position lies in words. A move is a square, or `PASS`.

   a  b  c  d  e  f  g  h
1  0  1  2  3  4  5  6  7
2  8  9 10 11 12 13 14 15
:                       :
8 56 57 58 59 60 61 62 63
"""

from arena.kernel import FIRST_WORD

# LEGAL is where the mover may play. BY_DISCS is the option that pays the disc difference.
MINE, THEIRS, LEGAL, BY_DISCS, WORDS = range(FIRST_WORD, FIRST_WORD + 5)
PASS = 64
CORNERS = 0x8100000000000081
