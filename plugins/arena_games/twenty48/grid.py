"""The 2048 kernel's board as cells, for a compiled `evaluate_board`."""

from arena.kernel import SEAT, Words


def write_cells(state: Words, cells: Words) -> int:
    board = state[SEAT + 1]  # Importing the kernel for its `BOARD` would build all its tables.
    for cell in range(16):
        cells[cell] = 1 << (board >> 4 * cell & 15) & ~1
    return 0
