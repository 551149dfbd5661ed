"""The lines of the protocol. Fields are parted by tabs."""

import math
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any

from arena.api.box import Box, point_text
from arena.api.errors import UsageError
from arena.api.game import CHANCE, SIMULTANEOUS, AnyGame, find_move, legal_moves
from arena.api.turn import RESIGN, Seen, Stats, Turn
from arena.process.forfeit import Forfeit

_MAX_POINTS = 2_000
_COUNTED = frozenset(Stats.__slots__) - {"pv", "extra"}


def line(*fields: object) -> str:
    return "\t".join(map(_field, fields)) + "\n"


def _field(value: object) -> str:
    if value is None:
        return "-"
    if isinstance(value, float):
        return f"{value:z.15g}"
    return str(value).replace("\t", " ").replace("\r", " ").replace("\n", " ")


def option_line(name: str, value: Any) -> str:
    if isinstance(value, bool):
        return line("option", name, str(value).lower())
    return line("option", name, *(value if isinstance(value, list | tuple) else [value]))


def moved_lines(news: Iterable[Seen]) -> Iterator[str]:
    return (line("moved", None if seat == CHANCE else seat, move) for seat, move in news)


def turn_lines(turn: Turn) -> Iterator[str]:
    """What the seat sees now, what it may do and spend, and last `go`."""
    game, moves, budget = turn.game, turn.moves, turn.budget
    if not game.hidden and len(rows := game.board(turn.view)):
        yield line("board", *(row if isinstance(row, str) else " ".join(row) for row in rows))
    else:
        yield line("view", *game.draw_view(turn.view).splitlines())
    if isinstance(moves, Box):
        yield line("box", point_text(moves.low), point_text(moves.high))
        moves = moves[:: math.ceil(len(moves) / _MAX_POINTS)]
    yield line("legal", *map(game.move_text, moves))
    if budget.depth is not None:
        yield line("depth", budget.depth)
    if budget.clock is not None:
        yield line("clock", round(budget.clock, 6), budget.increment)
    yield line("go", budget.seconds and round(budget.seconds, 6), budget.nodes)


def follows_from_the_start(game: AnyGame, history: Sequence[Seen], state: Any) -> bool:
    """Whether these moves of an open game lead to this state, or the match began elsewhere."""
    now, pending = game.start(), iter(history)
    with suppress(ValueError):
        for first in pending:
            is_joint = game.to_move(now) == SIMULTANEOUS
            node = [first, *islice(pending, game.players - 1 if is_joint else 0)]
            moves = [
                find_move(game, legal_moves(game, now, s), text, exact=True) for s, text in node
            ]
            now = game.play(now, tuple(moves) if is_joint else moves[0])
        return bool(now == state)
    return False


def split(answer: str) -> tuple[str, str]:
    """The first word and the rest. A space will do in place of a tab."""
    word, rest, *_ = *answer.lstrip("\ufeff").strip().split(None, 1), "", ""
    return word, rest


def read_answers(answers: Iterable[tuple[str, str]], stats: Stats) -> str:
    """Take answers as far as a `move`, and return its text."""
    for word, rest in answers:
        if word == "move":
            break
        if word == "info":
            read_info(rest, stats)
    return rest


def read_move(text: str, turn: Turn) -> Any:
    try:
        return find_move(turn.game, turn.moves, text, exact=True)
    except UsageError as error:
        if text == RESIGN.value:
            return RESIGN
        raise Forfeit("illegal", str(error)) from None


def read_info(text: str, stats: Stats) -> None:
    """Pairs of a key and a value, but `pv` takes the rest of the line."""
    fields = iter(text.split("\t") if "\t" in text else text.split())
    for key in fields:
        if key == "pv":
            stats.pv = list(fields)
        elif isinstance(value := _number(next(fields, "")), str) or key not in _COUNTED:
            stats.extra[key] = value
        else:
            setattr(stats, key, value)


def _number(text: str) -> float | str:
    for kind in (int, float):
        with suppress(ValueError):
            return kind(text)
    return text
