"""A number for each path that a piece can take, on the board as its own side sees it."""

from collections.abc import Iterator

from arena_games.checkers.layout import WHITE_AT
from arena_games.checkers.notation import SQUARES, path_of
from arena_games.squares import ray

Path = tuple[int, ...]
"""The numbers of the squares that the piece stands on."""

NUMBERS = {at: number for number, at in SQUARES.items()}
DIAGONALS = {
    number: [[NUMBERS[each] for each in ray(at, (x, y))[:2]] for y in (1, -1) for x in (-1, 1)]
    for number, at in SQUARES.items()
}
"""The next two squares in each direction, as far as the board goes."""


def jumps_after(path: Path, taken: Path = ()) -> Iterator[Path]:
    for over, landing in (line for line in DIAGONALS[path[-1]] if len(line) == 2):
        if over not in taken:
            yield (longer := (*path, landing))
            yield from jumps_after(longer, (*taken, over))


STEPS = [(origin, line[0]) for origin, lines in DIAGONALS.items() for line in lines if line]
JUMPS = [path for origin in SQUARES for path in jumps_after((origin,))]
ACTIONS = {path: index for index, path in enumerate(STEPS + JUMPS)}


def action_of(move: int) -> int:
    is_white = move >> WHITE_AT & 1
    return ACTIONS[tuple(len(SQUARES) + 1 - n if is_white else n for n in path_of(move))]
