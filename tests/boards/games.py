"""Board games in the styles that students write. Each must compile, and equal its Python form."""

# ruff: noqa
import numpy as np

import arena

LINES = [(0, 1), (1, 0), (1, 1), (1, -1)]
AROUND = [(dr, dc) for dr in (-1, 0, 1) for dc in (-1, 0, 1) if dr or dc]


def run_length(board, r, c, dr, dc, player):
    count = 0
    r, c = r + dr, c + dc
    while 0 <= r < board.shape[0] and 0 <= c < board.shape[1] and board[r, c] == player:
        count += 1
        r, c = r + dr, c + dc
    return count


class Four(arena.BoardGame):
    def initial_board(self):
        return np.zeros((6, 7), int)

    def legal_moves(self, board, player):
        return [c for c in range(7) if board[0, c] == 0]

    def make_move(self, board, player, move):
        r = 5
        while board[r, move] != 0:
            r -= 1
        board[r, move] = player
        return any(
            run_length(board, r, move, dr, dc, player)
            + run_length(board, r, move, -dr, -dc, player)
            >= 3
            for dr, dc in LINES
        )

    def evaluate_board(self, board, player):
        return player * sum(board[r, c] * (3 - abs(c - 3)) for r in range(6) for c in range(2, 5))


class Noughts(arena.BoardGame):
    def initial_board(self):
        return [[0] * 3 for _ in range(3)]

    def legal_moves(self, board, player):
        return np.argwhere(board == 0)

    def make_move(self, board, player, move):
        r, c = move
        board[r][c] = player
        if (board[r] == player).all() or all(board[:, c] == player):
            return True
        return np.trace(board) == 3 * player or np.trace(np.fliplr(board)) == 3 * player


class Reversi(arena.BoardGame):
    pass_move = (-1, -1)

    def initial_board(self):
        board = np.zeros((8, 8), np.int8)
        board[3:5, 3:5] = [[-1, 1], [1, -1]]
        return board

    def flips(self, board, player, r, c):
        found = []
        for dr, dc in AROUND:
            n = run_length(board, r, c, dr, dc, -player)
            rr, cc = r + (n + 1) * dr, c + (n + 1) * dc
            if rr in range(8) and cc in range(8) and board[rr, cc] == player:
                found += [(r + i * dr, c + i * dc) for i in range(1, n + 1)]
        return found

    def placements(self, board, player):
        return [
            (r, c)
            for r, c in np.ndindex(8, 8)
            if not board[r, c] and self.flips(board, player, r, c)
        ]

    def legal_moves(self, board, player):
        moves = self.placements(board, player)
        if moves or not self.placements(board, -player):
            return moves
        return [self.pass_move]

    def make_move(self, board, player, move):
        for cell in self.flips(board, player, *move) + [move]:
            board[cell] = player

    def final_payoff(self, board, player):
        return np.sign(board.sum() * player)


class Breakthrough(arena.BoardGame):
    def __init__(self, rows: int = 5, columns: int = 4):
        self.rows, self.columns = rows, columns

    def initial_board(self):
        board = np.zeros((self.rows, self.columns))
        board[:2], board[-2:] = -1, 1
        return board

    def legal_moves(self, board, player):
        for r, c in zip(*np.nonzero(board == player)):
            for step in (-1, 0, 1):
                if 0 <= c + step < self.columns:
                    there = board[r - player, c + step]
                    if there == 0 or (step and there == -player):
                        yield (r, c), (r - player, c + step)

    def make_move(self, board, player, move):
        origin, target = move
        board[origin], board[target] = 0, player
        if target[0] in (0, self.rows - 1):
            return True

    def final_payoff(self, board, player):
        return -1

    def evaluate_board(self, board, player):
        return 0.1 * np.sum(board) * player


class Sowing(arena.BoardGame):
    """A small Kalah: extra turns, and the stores as counters."""

    counter_rows = 1
    payoff_range = (-12, 12)

    def initial_board(self):
        return [[2, 2, 2], [2, 2, 2], [0, 0, 0]]

    def legal_moves(self, board, player):
        return np.flatnonzero(board[0 if player > 0 else 1])

    def make_move(self, board, player, move):
        side = 0 if player > 0 else 1
        seeds, board[side, move] = board[side, move], 0
        for step in range(move + 1, move + 1 + seeds):
            place = step % 7
            if place == 3:
                board[2, side] += 1
            else:
                board[side if place < 3 else 1 - side, place % 4] += 1
        board[2, 2] = place == 3

    def next_player(self, board, player, move):
        return player if board[2, 2] else -player

    def final_payoff(self, board, player):
        return player * (board[2, 0] + board[0].sum() - board[2, 1] - board[1].sum())


STYLES = [Four, Noughts, Reversi, Breakthrough, Sowing]
