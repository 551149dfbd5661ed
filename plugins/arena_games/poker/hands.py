"""Ranks poker hands. Five cards can have 7,462 different values."""

from enum import IntEnum
from functools import cache
from itertools import combinations, combinations_with_replacement

RANKS = "23456789TJQKA"
HAND = 5

_LETTERS = "abcdefghijklm"
"""The ranks again, as letters that sort in the same order."""
_TO_LETTERS = str.maketrans(RANKS, _LETTERS)
_ACE_HIGH_AND_LOW = "AKQJT98765432A".translate(_TO_LETTERS)
_STRAIGHTS = [_ACE_HIGH_AND_LOW[top : top + HAND] for top in range(10)]
_KIND_NAMES = (
    "high card",
    "a pair",
    "two pair",
    "three of a kind",
    "a straight",
    "a flush",
    "a full house",
    "four of a kind",
    "a straight flush",
)


class Kind(IntEnum):
    HIGH_CARD, PAIR, TWO_PAIR, TRIPS, STRAIGHT, FLUSH, FULL_HOUSE, QUADS, STRAIGHT_FLUSH = range(9)


def place(cards: tuple[str, ...]) -> int:
    """The place of the best five of the cards: 1 for a royal flush, and at worst 7,462."""
    if not HAND <= len(cards) <= 7:
        raise ValueError(f"a hand and its board are 5 to 7 cards, and not {len(cards)}")
    text = "".join(cards)
    suits = text[1::2]
    # A flush has a card among any three, and leaves too few others for anything better.
    for suit in suits[:3]:
        if suits.count(suit) >= HAND:
            return _place("".join(sorted(card[0] for card in cards if card[1] == suit)), True)
    return _place("".join(sorted(text[::2])), False)


def kind_name(cards: tuple[str, ...]) -> str:
    """What the best five of the cards are called."""
    kind, _ = list(_places())[place(cards) - 1]
    return _KIND_NAMES[kind]


@cache
def _place(ranks: str, is_flush: bool) -> int:
    return _places()[_value(ranks.translate(_TO_LETTERS), is_flush)]


@cache
def _places() -> dict[tuple[Kind, str], int]:
    plain = (each for each in combinations_with_replacement(_LETTERS, HAND) if each[0] != each[-1])
    values = [_value("".join(each), False) for each in plain]
    values += [_value("".join(each), True) for each in combinations(_LETTERS, HAND)]
    return {value: number for number, value in enumerate(sorted(values, reverse=True), 1)}


def _value(letters: str, is_flush: bool) -> tuple[Kind, str]:
    """The kind of hand, and the ranks that break a tie."""
    distinct = "".join(sorted(set(letters), reverse=True))
    around = distinct + distinct[0]
    for straight in _STRAIGHTS:
        if straight in around:
            return Kind.STRAIGHT_FLUSH if is_flush else Kind.STRAIGHT, straight[0]
    order = "".join(sorted(distinct, key=letters.count, reverse=True))
    match letters.count(order[0]), letters.count(order[1]):
        case 4, _:
            return Kind.QUADS, order[0] + max(order[1:])
        case 3, 2 | 3:
            return Kind.FULL_HOUSE, order[:2]
        case 3, _:
            return Kind.TRIPS, order[:3]
        case 2, 2:
            return Kind.TWO_PAIR, order[:2] + max(order[2:])
        case 2, _:
            return Kind.PAIR, order[:4]
    return Kind.FLUSH if is_flush else Kind.HIGH_CARD, order[:HAND]
