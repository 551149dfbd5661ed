"""Othello: the game's option, text and drawing. The rules are in `kernel`."""

import math
import re
from typing import Literal

import arena
from arena.kernel import SEAT, GridGame
from arena_games.othello.layout import BY_DISCS, MINE, PASS, THEIRS, WORDS
from arena_games.squares import DIGITS, LETTERS, NAMES, bits_of, labelled, rows_of

MARKS = "XO"
START = "-" * 27 + "OX------XO" + "-" * 27 + " X"
PASSES = ("pass", "pa", "ps", "--")
"""The ways in which programs write a pass."""
CENTRE = ("d4", "e4", "d5", "e5")
SIDES = (("Black", "#141414"), ("White", "#fafafa"))
FELT = ("#2f8f57", "#29824e")


class Othello(GridGame):
    """Outflank discs to flip them; most discs wins. `scoring=discs` pays the difference."""

    name = "othello"
    kernel = "arena_games.othello.kernel"
    grid_kernel = "arena_games.othello.grid"
    opening_plies = 6
    max_plies = 128
    actions = 65

    def __init__(self, scoring: Literal["win", "discs"] = "win") -> None:
        if scoring not in ("win", "discs"):
            raise ValueError(f"scoring is win or discs, not {scoring!r}")
        self.scoring = scoring
        if scoring == "discs":
            self.payoff_range, self.ranked_by_payoff = (-64.0, 64.0), True

    def start(self) -> bytes:
        return self.read_position(START)

    def worth(self, score: int) -> float:
        """Under disc scoring, about the lead that the evaluation expects."""
        return 64 * math.tanh(score / 6_400) if self.scoring == "discs" else super().worth(score)

    def action_index(self, move: int) -> int:
        """The squares by rows, and then the pass."""
        return 64 if move == PASS else move

    def move_text(self, move: int) -> str:
        return "pass" if move == PASS else NAMES[move]

    def read_move(self, state: bytes, text: str) -> int:
        return super().read_move(state, "pass" if text.lower() in PASSES else text)

    def position_text(self, state: bytes) -> str:
        return f"{''.join(self.board(state)).replace('.', '-')} {MARKS[self.to_move(state)]}"

    def read_position(self, text: str) -> bytes:
        move = "|".join(["[a-h][1-8]", *PASSES])
        if re.fullmatch(f"[a-h][1-8]({move})*", text := text.strip().lower()):
            return self._after(re.findall(move, text))
        marks = "".join(text.partition(";")[0].split()).upper().replace(".", "-")
        marks = marks.replace("*", "X")
        if stray := re.search("[^XO-]", marks):
            raise ValueError(f"{stray[0]!r} is no disc; write X or * for Black, O for White, or -")
        if len(marks) != 65 or marks[64] not in MARKS:
            raise ValueError(
                f"write 64 squares by rows, a space and the mover, X or O; found {len(marks)} marks"
            )
        cells, seat = marks[:64], MARKS.index(marks[64])
        if bare := [name for name in CENTRE if cells[NAMES.index(name)] == "-"]:
            raise ValueError(f"{bare[0]} is empty, but the four middle squares always hold discs")
        discs = [bits_of(at for at, cell in enumerate(cells) if cell == mark) for mark in MARKS]
        words = [0] * WORDS
        words[SEAT], words[MINE], words[THEIRS] = seat, discs[seat], discs[1 - seat]
        words[BY_DISCS] = self.scoring == "discs"
        return self.pack(words)

    def _after(self, transcript: list[str]) -> bytes:
        """A transcript, such as f5d6c3, may leave its passes out."""
        state = self.start()
        for text in transcript:
            if list(self.moves(state)) == [PASS] and text not in PASSES:
                state = self.play(state, PASS)
            state = self.play(state, self.read_move(state, text))
        return state

    def board(self, state: bytes) -> list[str]:
        words = self.unpack(state)
        return rows_of({MARKS[words[SEAT]]: words[MINE], MARKS[1 - words[SEAT]]: words[THEIRS]})

    def draw(self, state: bytes) -> str:
        return labelled(self.board(state), DIGITS)

    def picture(self, state: bytes) -> arena.Picture:
        board, ending = self.board(state), ""
        discs = {
            mark: arena.Shape("disc", 0.1, 0.1, 0.8, 0.8, fill)
            for mark, (_, fill) in zip(MARKS, SIDES, strict=True)
        }
        if Othello.is_over(self, state):
            black, white, empty = map("".join(board).count, f"{MARKS}.")
            cause = "Neither side can move" if empty else "The board is full"
            ending = f"{cause}. The discs are Black {black}, White {white}."
        return arena.Picture.grid(
            board, discs, squares=FELT, columns=LETTERS, rows=DIGITS, sides=SIDES, ending=ending
        )
