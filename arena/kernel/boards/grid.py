"""A kernel's game that can also give its position as an array, at compiled speed."""

import ctypes
from collections.abc import Sequence
from functools import cache
from importlib import import_module
from typing import Any, ClassVar

from arena.kernel.boards.planes import piece_planes
from arena.kernel.game import KernelGame
from arena.kernel.jit.intrinsics import address_of, as_board, call_kernel, new_board
from arena.kernel.native import compiled


class GridGame(KernelGame):
    """A `KernelGame` on a grid. Its agents' `evaluate_board` runs inside the compiled searches."""

    grid_kernel: ClassVar[str]
    """The full name of a module with two more functions, compiled when they are first used:

    `write_cells(state: Words, cells: Words) -> int` writes every cell by rows, and returns 0.
    `count_moves(cells: Words, player: int) -> int` is the compiled `mobility`.
    """
    grid_shape: tuple[int, int] = (8, 8)
    """The rows and the columns."""
    piece_kinds: ClassVar[int] = 1
    """The largest number in `cells`."""

    def cells(self, state: bytes) -> Any:
        board = new_board(self.grid_shape)
        _array_writer(self.grid_kernel)(state, board)
        return board

    def mobility(self, board: Any, player: int) -> int:
        cells = as_board(board)
        if cells.shape != self.grid_shape or abs(player) != 1:
            raise ValueError("mobility takes a board of this game, and a player of 1 or -1")
        return call_kernel(self._count_moves, address_of(cells), player)

    def observe(self, view: bytes, seat: int) -> Any:
        """Show the board to a network.

        :param view: a state of this game.
        :param seat: the seat that sees it.
        :returns: the board's `piece_planes`.
        """
        boards = as_board(self.cells(view))[None]
        return piece_planes(boards, self.piece_kinds, [seat], [self.to_move(view)])[0]

    @property
    def _observes_batches(self) -> bool:
        own = getattr(self.observe, "__func__", None), type(self).cells
        return own == (GridGame.observe, GridGame.cells)

    def _observe_batch(self, views: Sequence[bytes], seats: Sequence[int]) -> Any:
        """As `observe`, with NumPy's cost of a call paid once for them all."""
        import numpy as np

        boards = np.empty((len(views), *self.grid_shape), np.int64)
        write, first, size = (
            _address_writer(self.grid_kernel),
            address_of(boards),
            boards.strides[0],
        )
        for row, view in enumerate(views):
            write(view, first + row * size)
        return piece_planes(boards, self.piece_kinds, seats, list(map(self.to_move, views)))

    @property
    def _has_one_shape(self) -> bool:
        return "grid_shape" not in vars(self)

    @property
    def _cell_writer(self) -> int | None:
        """The address of `write_cells`, unless `cells` is overridden."""
        is_own = type(self).cells is GridGame.cells
        return _address(self.grid_kernel, "write_cells") if is_own else None

    @property
    def _count_moves(self) -> int:
        return _address(self.grid_kernel, "count_moves")


@cache
def _address(module: str, name: str) -> int:
    """The address of a function of a `grid_kernel`."""
    return ctypes.cast(compiled(getattr(import_module(module), name)), ctypes.c_void_p).value or 0


@cache
def _address_writer(module: str) -> Any:
    """`write_cells`, typed to take a state's bytes and an address."""
    kind = ctypes.PYFUNCTYPE(None, ctypes.c_char_p, ctypes.c_void_p)
    return kind(_address(module, "write_cells"))


@cache
def _array_writer(module: str) -> Any:
    """`write_cells`, for a state's bytes and an array."""
    write, start = _address_writer(module), ctypes.c_char.from_buffer
    # This way to an array's address is three times as quick as NumPy's own.
    return lambda state, board: write(state, ctypes.addressof(start(board)))
