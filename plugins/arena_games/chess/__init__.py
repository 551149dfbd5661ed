"""Chess: the game's text and drawing. The rules are in `kernel`."""

from dataclasses import replace
from typing import Any

import arena
from arena.kernel import REVERSIBLE, SEAT, GridGame
from arena_games.chess import fen, notation
from arena_games.chess.layout import (
    CHECKERS,
    KNIGHT,
    QUEEN,
    RIGHTS,
    origin_of,
    promotion_of,
    target_of,
)
from arena_games.squares import DIGITS, LETTERS, labelled

RANKS = DIGITS[::-1]
WHITE, BLACK = "#ffffff", "#111111"
SOLID = dict(zip("PNBRQKpnbrqk", "♟♞♝♜♛♚" * 2, strict=True))
HOLLOW = dict(zip("PNBRQK", "♙♘♗♖♕♔", strict=True))
AS_TEXT = "\ufe0e"  # Without this some systems draw the pawn as an emoji, in their own colour.


class Chess(GridGame):
    """Chess. Threefold repetition and fifty moves draw at once, with no claim."""

    name = "chess"
    kernel = "arena_games.chess.kernel"
    grid_kernel = "arena_games.chess.grid"
    opening_plies = 4
    max_plies = 1_000
    default_nodes = 20_000
    piece_kinds = 6
    actions = 64 * 64 + 3 * 8 * 3

    def start(self) -> bytes:
        return self.read_position(fen.START)

    def observe(self, view: bytes, seat: int) -> Any:
        """The seat's own back rank is the last row. Two more planes follow the usual ones: the
        rooks that may castle with the square for en passant, and the fifty-move count over 100."""
        import numpy as np

        planes, words = super().observe(view, seat), self.unpack(view)
        rights = np.array([words[RIGHTS] >> square & 1 for square in range(64)]).reshape(8, 8)
        more = [rights[::-1] if words[SEAT] == seat else rights]
        more.append(np.full((8, 8), words[REVERSIBLE] / 100))
        return np.concatenate([planes[:, ::-1] if seat else planes, more], dtype=np.float32)

    def action_index(self, move: int) -> int:
        """By origin and target, from the mover's side. Underpromotions come after all those."""
        origin, target, promotion = origin_of(move), target_of(move), promotion_of(move)
        if promotion in (0, QUEEN):
            return 64 * origin + target
        sideways = target % 8 - origin % 8
        return 64 * 64 + 3 * (8 * (promotion - KNIGHT) + origin % 8) + sideways + 1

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
        return labelled(self.board(state), RANKS)

    def picture(self, state: bytes) -> arena.Picture:
        """A white piece is the solid figure in white, with the hollow one as its outline."""
        board, squares = self.board(state), ("#ecd6b0", "#b48a62")

        def layer(figures: dict[str, str], white: str) -> arena.Picture:
            pieces = {
                letter: arena.Shape(text=figure + AS_TEXT, ink=white if letter.isupper() else BLACK)
                for letter, figure in figures.items()
            }
            return arena.Picture.grid(board, pieces, squares=squares, columns=LETTERS, rows=RANKS)

        solid = layer(SOLID, WHITE)
        outlines = [shape for shape in layer(HOLLOW, BLACK).shapes if AS_TEXT in shape.text]
        sides, ending = (("White", WHITE), ("Black", BLACK)), _ending(self, state)
        return replace(solid, shapes=(*solid.shapes, *outlines), sides=sides, ending=ending)


def _ending(game: Chess, state: bytes) -> str:
    # Importing the kernel builds its tables, which takes longer than importing every other game.
    from arena_games.chess.kernel import FIFTY_MOVES, lacks_mating_material

    if not Chess.is_over(game, state):
        return ""
    words: Any = game.unpack(state)
    if not Chess.moves(game, state):
        return "Checkmate." if words[CHECKERS] else "Stalemate."
    if lacks_mating_material(words):
        return "Neither side has the material to mate."
    if words[REVERSIBLE] >= FIFTY_MOVES:
        return "Fifty moves each with no capture, and no move by a pawn."
    return "The same position for the third time."
