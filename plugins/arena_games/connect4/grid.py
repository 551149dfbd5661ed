"""A Connect Four position as cells, from the top row down: 1 for x, and -1 for o."""

from arena.kernel import SEAT, Words
from arena_games.connect4.kernel import COLUMNS, FILLED, HEIGHT, MINE


def write_cells(state: Words, cells: Words) -> int:
    height, columns, filled = state[HEIGHT], state[COLUMNS], state[FILLED]
    second = state[MINE] if state[SEAT] else state[MINE] ^ filled
    for row in range(height - 1):
        for column in range(columns):
            place = column * height + height - 2 - row
            cells[row * columns + column] = (filled >> place & 1) - 2 * (second >> place & 1)
    return 0
