"""Which clicks on a picture make which move.

A route is the places that are clicked in turn. A game may give its own through `click_routes`. On
a grid they are worked out from the cells that each move names or changes.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from typing import Any

from arena.api.game import AnyGame
from arena.api.picture import Picture, Shape
from arena_db.records import Row

Cell = tuple[int, int]
Board = Sequence[Sequence[str]]
Route = tuple[Cell, ...]

_EMPTY = "."
_MAX_MOVES = 20_000
_MAX_COMPARED = 2_000_000
_SAMPLED = 20


def click_routes(game: AnyGame, view: Any, moves: Sequence[Any], picture: Picture | None) -> Row:
    """The places as boxes, and each route as a move's text and then the numbers of its places."""
    if picture is None or len(moves) > _MAX_MOVES:
        return {}
    if own := getattr(type(game), "click_routes", None):
        found = [(move, route) for move in moves for route in own(game, view, move)]
    elif game.hidden or game.simultaneous:
        return {}
    else:
        found = list(_on_a_grid(game, view, moves, picture))
    places: dict[tuple[float, ...], int] = {}

    def number(place: Shape) -> int:
        box = tuple(map(float, (place.x, place.y, place.width, place.height)))
        return places.setdefault(box, len(places))

    routes = [[game.move_text(move), *map(number, route)] for move, route in found]
    return {"routes": routes, "places": list(places)}


def _on_a_grid(
    game: AnyGame, state: Any, moves: Sequence[Any], picture: Picture
) -> Iterator[tuple[Any, Sequence[Shape]]]:
    board = game.board(state)
    if not (squares := _squares(board, picture)):
        return
    routes = _named(game, state, moves, squares)
    if not routes and len(moves) * len(squares) <= _MAX_COMPARED:
        routes = _told_apart([_changed(board, game.board(game.play(state, m))) for m in moves])
    has_gravity = _has_gravity(board, routes)
    for move, own in zip(moves, routes, strict=False):
        for route in own:
            if has_gravity:
                yield move, [replace(squares[0, route[0][1]], height=len(board))]
            else:
                yield move, [squares[cell] for cell in route]


def _squares(board: Board, picture: Picture) -> dict[Cell, Shape]:
    """Each cell's square, if the picture begins with them as `Picture.grid` does."""
    cells = [(y, x) for y, row in enumerate(board) for x in range(len(row))]
    squares = dict(zip(cells, picture.shapes, strict=False))
    offsets = {(at.y - y, at.x - x, at.width, at.height) for (y, x), at in squares.items()}
    return squares if len(offsets) == 1 and len(squares) == len(cells) else {}


def _named(
    game: AnyGame, state: Any, moves: Sequence[Any], squares: dict[Cell, Shape]
) -> list[list[Route]]:
    """The routes of moves that are rows and columns, if those are cells that the moves change."""
    routes = [_cells_in(move) for move in moves]
    if not any(routes) or any(cell not in squares for route in routes for cell in route):
        return []
    before = game.board(state)
    for move, route in list(zip(moves, routes, strict=True))[:: len(moves) // _SAMPLED + 1]:
        after = game.board(game.play(state, move))
        if route and all(before[y][x] == after[y][x] for y, x in route[-2:]):
            return []
    return [[route] if route else [] for route in routes]


def _cells_in(move: Any) -> Route:
    """`(3, 4)`, `(3, 4, 5, 6)` and `((3, 4), (5, 6))` name cells."""
    parts = move if isinstance(move, tuple) else ()
    numbers = [n for part in parts for n in (part if isinstance(part, tuple) else [part])]
    if len(numbers) % 2 or not all(type(number) is int for number in numbers):
        return ()
    return tuple(zip(numbers[::2], numbers[1::2], strict=True))


def _changed(before: Board, after: Board) -> list[Route]:
    """A piece's journey from one cell to another, or else any one cell that is filled."""
    changes = {
        (y, x): (old, new)
        for y, rows in enumerate(zip(before, after, strict=False))
        for x, (old, new) in enumerate(zip(*rows, strict=False))
        if old != new
    }
    left = {cell: old for cell, (old, new) in changes.items() if new == _EMPTY}
    reached = {cell: new for cell, (_, new) in changes.items() if new != _EMPTY}
    if len(left) == 1 and len(reached) != 1:  # It is taken away, or sown.
        return [(*left,)]
    if left and len(reached) <= 2:
        pairs = list(product(left, reached))
        same = [(a, b) for a, b in pairs if left[a] == reached[b]]
        crowned = [(a, b) for a, b in pairs if left[a].upper() == reached[b]]
        return [*(same or crowned or pairs)]
    filled = [cell for cell in reached if changes[cell][0] == _EMPTY]
    return [] if left else [(cell,) for cell in filled or reached]


def _told_apart(routes: list[list[Route]]) -> list[list[Route]]:
    """A move with several routes gives up those that are another's only one, as castling does."""
    taken = {own[0] for own in routes if len(own) == 1}
    return [[route for route in own if route not in taken] or own for own in routes]


def _has_gravity(board: Board, routes: list[list[Route]]) -> bool:
    """Whether the moves are to the lowest empty cell of each column, with room above some."""
    lowest = {x: y for y, row in enumerate(board) for x, cell in enumerate(row) if cell == _EMPTY}
    landings = [[((y, x),)] for x, y in lowest.items()]
    may_fall = sum(cell == _EMPTY for row in board for cell in row) > len(lowest)
    return may_fall and sorted(routes) == sorted(landings)
