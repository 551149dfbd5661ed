"""Chess: the game's text and drawing. The rules are in `kernel`."""

import arena
from arena.kernel import KernelGame
from arena_games.chess import fen, notation
from arena_games.squares import DIGITS, LETTERS, labelled

SOLID = dict(zip("PNBRQK", "♟♞♝♜♛♚", strict=True))
AS_TEXT = "\ufe0e"  # Without this some systems draw the pawn as an emoji, in their own colour.


class Chess(KernelGame):
    """Chess. Threefold repetition and fifty moves draw at once, with no claim."""

    name = "chess"
    kernel = "arena_games.chess.kernel"
    opening_plies = 4
    max_plies = 1_000
    default_nodes = 20_000

    def start(self) -> bytes:
        return self.read_position(fen.START)

    def move_text(self, move: int) -> str:
        return notation.write_move(move)

    def read_move(self, state: bytes, text: str) -> int:
        return notation.read_move(self.moves(state), text)

    def position_text(self, state: bytes) -> str:
        return fen.write_fen(self.unpack(state))

    def read_position(self, text: str) -> bytes:
        return self.pack(fen.read_fen(text, lambda words: self.unpack(self.pack(words))))

    def board(self, state: bytes) -> list[str]:
        return fen.ranks_of(self.unpack(state))

    def draw(self, state: bytes) -> str:
        return labelled(self.board(state), DIGITS[::-1])

    def picture(self, state: bytes) -> arena.Picture:
        pieces = {}
        for letter, figure in SOLID.items():
            pieces[letter] = arena.Shape(text=figure + AS_TEXT, ink="#ffffff")
            pieces[letter.lower()] = arena.Shape(text=figure + AS_TEXT, ink="#111111")
        squares = ("#c9a878", "#8f6a45")
        return arena.Picture.grid(
            self.board(state), pieces, squares=squares, columns=LETTERS, rows=DIGITS[::-1]
        )
