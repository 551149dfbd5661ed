"""A course's library for tic-tac-toe. A board is three lists of "X", "O" and None."""

Board = list[list[str | None]]


def actions(board: Board) -> list[tuple[int, int]]:
    """The row and the column of each empty cell."""
    return [(row, column) for row in range(3) for column in range(3) if not board[row][column]]
