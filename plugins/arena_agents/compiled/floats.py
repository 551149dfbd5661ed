"""Turns a score that holds a float's bits into that float, and back, in compiled code."""

from ctypes import POINTER, c_int64, cast
from typing import Any

from arena.kernel import Array, BoardEvaluation, Struct, Words, allocate

DROPPED_BITS = BoardEvaluation.scores.DROPPED_BITS
NARROWING, NARROW_ORIGIN = BoardEvaluation.scores.NARROWING, BoardEvaluation.scores.NARROW_ORIGIN
LARGEST_NARROW = BoardEvaluation.scores.LARGEST_NARROW


class Word(Struct):
    """One word of memory, seen in two ways."""

    number: Array[float]
    bits: Words


def new_word() -> Word:
    number: Any = allocate(float, 1)
    return Word(number, cast(number, POINTER(c_int64)))


def wide_value(word: Word, score: int) -> float:
    word.bits[0] = abs(score) << DROPPED_BITS
    return word.number[0] if score >= 0 else -word.number[0]


def narrow_value(word: Word, score: int) -> float:
    size = (abs(score) << NARROWING) + NARROW_ORIGIN
    return wide_value(word, size if score > 0 else -size)


def narrow_score(word: Word, value: float) -> int:
    word.number[0] = abs(value)
    size = min(max((word.bits[0] >> DROPPED_BITS) - NARROW_ORIGIN, 0) >> NARROWING, LARGEST_NARROW)
    return size if value > 0 else -size
