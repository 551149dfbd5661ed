"""A poker table as shapes: the board and the pot, and below them each seat's hand and stake."""

from collections.abc import Sequence
from dataclasses import replace

from arena import Picture, Shape

FELT, PLACE, EDGE, GOLD = "#1d6b45", "#185a3a", "#124530", "#ffd766"
FACE, FOLDED, BACK = "#ffffff", "#a9bdb2", "#35559c"
RED, BLACK = "#c01c28", "#111111"
SUITS = {"c": "♣", "d": "♦", "h": "♥", "s": "♠"}
AS_TEXT = "\ufe0e"  # Without this some systems draw a suit as an emoji.

CARD_WIDTH, CARD_HEIGHT, GAP = 1.3, 1.7, 0.15
SEAT_WIDTH, SEAT_HEIGHT, SEATS_IN_A_ROW = 4.6, 3.5, 3
LINE = 0.75


def rank_and_suit(card: str) -> tuple[str, str]:
    """`Th` is written with 10 and a heart. A card with no suit stays as it is."""
    rank, suit = card[:-1], SUITS.get(card[-1])
    return ("10" if rank == "T" else rank, suit + AS_TEXT) if rank and suit else (card, "")


def table(board: Sequence[str], places: int, pot: int, seats: Sequence[Sequence[Shape]]) -> Picture:
    """`places` is the size of a full board, and each seat is as `hand` draws it."""
    rows = -(-len(seats) // SEATS_IN_A_ROW)
    columns = -(-len(seats) // rows)
    top = 2 * GAP + LINE + (CARD_HEIGHT + 2 * GAP if places else 0)
    width, height = max(2, columns) * SEAT_WIDTH, top + rows * (SEAT_HEIGHT + GAP)
    shapes = [Shape(width=width, height=height, fill=FELT)]
    shapes += _cards(board, places, width / 2, 2 * GAP, FACE)
    shapes.append(Shape("square", 0, top - LINE - GAP, width, LINE, None, f"pot {pot}", GOLD))
    for seat, own in enumerate(seats):
        row, column = divmod(seat, columns)
        right, down = column * SEAT_WIDTH, top + row * (SEAT_HEIGHT + GAP)
        shapes += [replace(shape, x=right + shape.x, y=down + shape.y) for shape in own]
    return Picture(width, height, tuple(shapes))


def hand(seat: int, cards: Sequence[str], places: int, status: str, *, live: bool) -> list[Shape]:
    inner, below = SEAT_WIDTH - 2 * GAP, LINE + CARD_HEIGHT + 2 * GAP
    return [
        Shape("square", GAP, 0, inner, SEAT_HEIGHT, EDGE),
        Shape("square", GAP, GAP / 2, inner, LINE, None, f"seat {seat}", FACE, names_seats=True),
        *_cards(cards, places, SEAT_WIDTH / 2, LINE + GAP, FACE if live else FOLDED),
        Shape("square", GAP, below - GAP / 2, inner, LINE, None, status, GOLD if live else FOLDED),
    ]


def _cards(cards: Sequence[str], places: int, middle: float, y: float, face: str) -> list[Shape]:
    left = middle - (places * (CARD_WIDTH + GAP) - GAP) / 2
    boxes = [(left + at * (CARD_WIDTH + GAP), y, CARD_WIDTH, CARD_HEIGHT) for at in range(places)]
    shapes = [Shape("square", *box, PLACE) for box in boxes[len(cards) :]]
    for box, card in zip(boxes, cards, strict=False):
        fill, ink = (BACK, FACE) if card == "?" else (face, RED if card[-1] in "dh" else BLACK)
        rank, suit = rank_and_suit(card)
        shapes.append(Shape("square", *box, fill, "" if suit else rank, ink))
        if suit:
            shapes.append(Shape("square", box[0], y - 0.1, CARD_WIDTH, 1.15, None, rank, ink))
            shapes.append(Shape("square", box[0], y + 0.8, CARD_WIDTH, 0.85, None, suit, ink))
    return shapes
