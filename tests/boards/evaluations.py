"""Evaluations in the styles that students write. Each must compile, and equal its Python form."""

# ruff: noqa
import copy
import itertools
import math
import sys
from collections import Counter, defaultdict, deque, namedtuple
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache

import numpy as np

from arena_agents import PVS, AlphaBeta

ROWS, COLS, EMPTY, WINDOW_LENGTH = 6, 7, 0, 4
QUARTER = [[100, -20, 10, 5], [-20, -50, -2, -2], [10, -2, -1, -1], [5, -2, -1, -1]]
WEIGHTS = [row + row[::-1] for row in QUARTER + QUARTER[::-1]]
WEIGHT_TUPLES = tuple(map(tuple, WEIGHTS))
WEIGHT_ARRAY = np.array(WEIGHTS) / 7
CORNERS = {(0, 0), (0, 7), (7, 0), (7, 7)}
NEXT_TO = {(0, 0): [(0, 1), (1, 0), (1, 1)], (7, 7): [(6, 7), (7, 6)], (0, 7): [(1, 6)]}
AROUND = [(-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1)]
LINES = ((0, 1), (1, 0), (1, 1), (1, -1))
WINDOWS = [
    [(r + i * dr, c + i * dc) for i in range(4)]
    for r in range(6)
    for c in range(7)
    for dr, dc in LINES
    if 0 <= r + 3 * dr < 6 and 0 <= c + 3 * dc < 7
]
FLAT_WINDOWS = np.array([[7 * r + c for r, c in window] for window in WINDOWS])
PATTERNS = {cells: sum(cells) ** 3 for cells in itertools.product((-1, 0, 1), repeat=4)}
SCORES = {0: 0, 1: 1, 2: 10.5, 3: 100, 4: float("inf")}
PAWN, KNIGHT, BISHOP, ROOK, QUEEN, KING = range(1, 7)
PIECE_VALUES = {PAWN: 100, KNIGHT: 320, BISHOP: 330, ROOK: 500, QUEEN: 900, KING: 0}
TABLES = {kind: np.arange(64).reshape(8, 8) % (kind + 3) for kind in range(1, 7)}
NAMES = ["", "pawn", "knight", "bishop", "rook", "queen", "king"]
BY_NAME = {"pawn": 1, "knight": 3, "bishop": 3.25, "rook": 5, "queen": 9, "king": 0}
settings = {"centre": 3, "name": "careful", "edges": [0, 6]}
Terms = namedtuple("Terms", "man king")


class Piece(IntEnum):
    MAN = 1
    KING = 2


@dataclass
class Settings:
    advance: float = 0.1
    terms: Terms = Terms(1, 1.7)

    def worth(self, piece):
        return self.terms.king if abs(piece) == Piece.KING else self.terms.man


def inside(board, r, c):
    return 0 <= r < board.shape[0] and 0 <= c < len(board[0])


@lru_cache(maxsize=None)
def centrality(column, middle=3):
    return middle - abs(column - middle)


def evaluate_window(window, piece):
    score = 0
    if window.count(piece) == 4:
        score += 100
    elif window.count(piece) == 3 and window.count(EMPTY) == 1:
        score += 5
    elif window.count(piece) == 2 and window.count(EMPTY) == 2:
        score += 2
    if window.count(-piece) == 3 and window.count(EMPTY) == 1:
        score -= 4
    return score


class Othello(AlphaBeta):
    games = ["othello"]


class Four(AlphaBeta):
    games = ["connect4"]


class Corners(PVS):
    games = ["othello"]

    def __init__(self, corner: float = 20.0):
        self.weights = np.ones((8, 8))
        self.weights[::7, ::7] = corner

    def evaluate_board(self, board, player):
        return player * np.sum(self.weights * board)


class Table(Othello):
    def evaluate_board(self, board, player):
        score = 0
        for r in range(8):
            for c in range(8):
                if board[r][c] == player:
                    score += WEIGHTS[r][c]
                elif board[r][c] == -player:
                    score -= WEIGHTS[r][c]
        return score


class Frontier(Othello):
    def __init__(self, place: float = 1.0, frontier: float = 4.5):
        self.place, self.frontier, self.weights = place, frontier, np.array(WEIGHTS)

    def exposed(self, board, r, c):
        return any(
            inside(board, r + dr, c + dc) and board[r + dr, c + dc] == 0 for dr, dc in AROUND
        )

    def evaluate_board(self, board, player):
        score = 0.0
        for r in range(8):
            for c in range(8):
                if board[r, c] != 0:
                    score += self.place * self.weights[r, c] * board[r, c]
                    if self.exposed(board, r, c):
                        score -= self.frontier * board[r, c]
        return player * score


class Tutorial(Four):
    def evaluate_board(self, board, piece):
        center_array = [int(i) for i in list(board[:, COLS // 2])]
        score = center_array.count(piece) * 3
        for r in range(ROWS):
            row_array = [int(i) for i in list(board[r, :])]
            for c in range(COLS - 3):
                score += evaluate_window(row_array[c : c + WINDOW_LENGTH], piece)
        for c in range(COLS):
            col_array = [int(i) for i in list(board[:, c])]
            for r in range(ROWS - 3):
                score += evaluate_window(col_array[r : r + WINDOW_LENGTH], piece)
        for r in range(ROWS - 3):
            for c in range(COLS - 3):
                window = [board[r + i][c + i] for i in range(WINDOW_LENGTH)]
                score += evaluate_window(window, piece)
                window = [board[r + 3 - i][c + i] for i in range(WINDOW_LENGTH)]
                score += evaluate_window(window, piece)
        return score


class Phases(Othello):
    style = "bold"

    def __init__(self):
        self.w = {"mobility": 0.7, "corners": 25, "label": "mine"}
        self.extra = None

    @property
    def greed(self):
        return 2 * self.w["corners"]

    @staticmethod
    def ratio(mine, theirs):
        return 100 * (mine - theirs) / (mine + theirs) if mine + theirs else 0

    def __corners(self, board, player):
        return sum(board[cell] == player for cell in CORNERS)

    def evaluate_board(self, board, player):
        game = self.game
        empty = np.count_nonzero(board == 0)
        if empty > 44:
            phase = "early"
        elif empty > 10:
            phase = "middle"
        else:
            return int((board == player).sum()) - int(np.sum(board == -player))
        score: float = self.w["mobility"] * self.ratio(
            *(game.mobility(board, player), game.mobility(board, -player))
        )
        score += self.greed * (
            self.__corners(board, player) - self.__corners(board, player=-player)
        )
        for corner, cells in NEXT_TO.items():
            if not board[corner]:
                score -= sum(board[r][c] for r, c in cells) * player
        if self.extra is not None:
            score += self.extra[0]
        if phase in ("early", "opening") and self.style == "bold":
            score *= 1.1
        return score


class Arrays(Othello):
    def evaluate_board(self, board, player):
        mine = board * player
        edges = np.concatenate((mine[0], mine[-1], mine[:, 0], mine[:, 7]))
        score = (WEIGHT_ARRAY * mine).sum() + 0.3 * edges.sum() + np.sum(mine * WEIGHTS)
        score += np.trace(mine) + np.diag(np.fliplr(mine)).sum() + mine.diagonal(1).max()
        score += np.dot(mine.flatten(), np.arange(64)) / 64 + np.abs(mine[2:6, 2:6]).mean()
        return float(score + mine[::7, ::7].sum() + np.any(mine[0] > 0))


class Masks(Othello):
    def evaluate_board(self, board, player):
        rows, columns = np.where(board == player)
        score = WEIGHT_ARRAY[board == player].sum() - np.sum(WEIGHT_ARRAY[board == -player])
        score += sum(WEIGHT_TUPLES[r][c] for r, c in zip(rows, columns))
        for r, c in np.argwhere(board == -player):
            score -= (r, c) in CORNERS or r in [0, 7]
        corners = board[[0, 0, 7, 7], [0, 7, 0, 7]]
        return score + corners.sum() * player + np.max(np.sum(board == player, axis=0))


class Regions(Othello):
    def evaluate_board(self, board, player):
        seen = np.zeros((8, 8), dtype=bool)

        def fill(r, c):
            if not inside(board, r, c) or seen[r, c] or board[r, c] != player:
                return 0
            seen[r, c] = True
            return 1 + sum(fill(r + dr, c + dc) for dr, dc in [(0, 1), (1, 0), (0, -1), (-1, 0)])

        sizes = [fill(r, c) for r, c in itertools.product(range(8), repeat=2)]
        return max(sizes) - len([size for size in sizes if size])


class Search(Othello):
    def evaluate_board(self, board, player):
        stack, seen = [(3, 3)], set()
        while stack:
            r, c = stack.pop()
            if (r, c) in seen or not inside(board, r, c) or board[r, c] == -player:
                continue
            seen.add((r, c))
            stack.extend([(r + 1, c), (r, c + 1)])
        return len(seen) + len({int(x) for x in board[2]})


class Listed(Four):
    def evaluate_board(self, board, player):
        total = 0
        for window in WINDOWS:
            cells = [board[r, c] for r, c in window]
            mine, theirs = cells.count(player), cells.count(-player)
            if mine == 3 and not theirs and player < 0:
                return float("inf")
            if theirs == 3 and mine == 0 and 0 in cells[:1]:
                return -math.inf
            total += SCORES[mine] if theirs == 0 else -SCORES.get(theirs, 0) if mine == 0 else 0
            total += PATTERNS[tuple(cells)] * player + (cells == [player, player, 0, 0])
        return total


class Generated(Four):
    def lines(self, board):
        for row in board:
            yield row
        yield from board.T
        for k in range(-2, 4):
            yield np.diagonal(board, k)
            yield np.diag(np.flipud(board), k=k)

    def evaluate_board(self, board, player):
        score = 0
        for line in self.lines(board):
            for start in range(len(line) - 3):
                window = line[start : start + 4]
                if np.all(window != -player):
                    score += 10 ** np.count_nonzero(window)
                if np.array_equal(window, [-player, -player, -player, 0]):
                    score -= 500
                score += list(window).count(player) + window.tolist().index(max(window))
        return score


class Vectorised(Four):
    def evaluate_board(self, board, player):
        cells = board.ravel()[FLAT_WINDOWS]
        mine, theirs = (cells == player).sum(axis=1), (cells == -player).sum(axis=1)
        worth = np.array([0, 1, 10, 100, 1000])
        return np.sum(worth[mine] * (theirs == 0)) - np.sum(np.where(mine == 0, theirs**2, 0))


class Tallies(Four):
    def height(self, board, column):
        for r in reversed(range(ROWS)):
            if board[r][column] == EMPTY:
                return r
        return None

    def threats(self, board, player):
        if not board.any():
            return []
        return [c for c in range(COLS) if board[-1, c] == player]

    def evaluate_board(self, board, player):
        counts, totals = {1: 0, -1: 0}, [0] * COLS
        grid = board.tolist()
        for r, row in enumerate(grid):
            for c, cell in enumerate(row):
                if cell:
                    counts[cell] += centrality(c) * 0.5
                    totals[c] += cell * math.sqrt(r + 1)
        for column in settings["edges"]:
            row = self.height(board, column)
            if row is not None:
                board[row, column] = player
                totals[0], totals[1] = totals[1], totals[0] + board[row].sum()
                board[row, column] = 0
        order = sorted(range(COLS), key=lambda c: totals[c], reverse=True)
        best = min(self.threats(board, player), key=lambda c: abs(c - 3), default=-1)
        bonus = settings["centre"] * order.index(3) + best + sum(map(abs, totals))
        return round(counts[player] - counts[-player] + bonus, 2)


class Material(PVS):
    games = ["chess"]

    def evaluate_board(self, board, player):
        bonus = {PAWN: 0.5, KNIGHT: 1}
        score = 0
        for (r, c), piece in np.ndenumerate(board):
            if piece == 0:
                continue
            kind, side = abs(piece), np.sign(piece)
            assert kind <= KING, f"no such piece: {piece}"
            table = TABLES[kind] if side > 0 else TABLES[kind][::-1]
            score += side * (
                PIECE_VALUES[kind] + table[r][c] + bonus.get(kind, 0) + BY_NAME[NAMES[kind]]
            )
        return (
            player * score + self.game.mobility(board, player) - self.game.mobility(board, -player)
        )


class Men(AlphaBeta):
    games = ["checkers"]

    def __init__(self):
        self.settings = Settings()

    def evaluate_board(self, board, player):
        if not (board * player > 0).any():
            return -sys.maxsize
        score = 0
        for r in range(len(board)):
            for piece in board[r]:
                if piece > 0:
                    score += self.settings.worth(piece) + self.settings.advance * r
                elif piece < 0:
                    score -= self.settings.worth(piece) + self.settings.advance * (7 - r)
        return math.tanh(score * player / 10)


class MoreMen(Men):
    def evaluate_board(self, board, player):
        lead = lambda f: f(player) - f(-player)
        moves = lead(lambda side: self.game.mobility(board, side))
        return super().evaluate_board(board, player) * 1e-9 + moves * 1e-12


class Lines(AlphaBeta):
    games = ["tictactoe"]

    def evaluate_board(self, board, player):
        lines = list(board) + list(board.T) + [np.diag(board), np.diag(np.rot90(board))]
        return sum(sum(line) ** 3 for line in lines) * player * 10**9 + board[1, 1]


class Found(Four):
    def first(self, board, player):
        for r in range(6):
            for c in range(7):
                if board[r, c] == player:
                    return r, c

    def evaluate_board(self, board, player):
        cell = self.first(board, player)
        if cell is None:
            return 0
        marks, found = np.zeros_like(board), []
        marks[board == player] = 2
        found = found + [marks.reshape(-1)[38]]
        return board[cell] + cell[1] + sum(found) + (0, 1, 2.5)[board[5, 3]] + sum(marks.flat)


class Floods(Othello):
    def fill(self, board, r, c, seen, order):
        if (r, c) in seen or not inside(board, r, c) or not board[r, c]:
            return
        seen.add((r, c))
        order.append(r - c)
        for dr, dc in LINES:
            self.fill(board, r + dr, c + dc, seen, order)

    def evaluate_board(self, board, player):
        queue, distance, parent = deque([(3, 3)]), {}, dict()
        distance[3, 3] = 0
        while queue:
            r, c = queue.popleft()
            for dr, dc in AROUND:
                if inside(board, *(cell := (r + dr, c + dc))) and cell not in distance:
                    if board[cell] == player:
                        distance[cell], parent[cell] = distance[r, c] + 1, (r, c)
                        queue.append(cell)
        seen, order = set(), []
        starts = [(3, 3), (4, 4)]
        while starts:
            self.fill(board, *starts.pop(), seen, order)
        return sum(distance.values()) + sum(r for r, _ in parent.values()) + len(seen) * order[-1]


class Counts(Four):
    def evaluate_board(self, board, player):
        counts, heights, shares, out = Counter(board[5]), defaultdict(int), {}, []
        for c in range(COLS):
            if (cell := board[5, c]) == player:
                out = out + [c] if c % 2 else [c] + out
            heights[cell] += (n := np.count_nonzero(board[:, c])) * n
            shares[c % 2] = shares.get(c % 2, 0) + cell / 4
        rows = [board[5].tolist()] * 2
        grid = copy.deepcopy(rows)
        grid[0][0] = 5
        score = (
            counts[player] + counts[9] + len(counts) + counts.most_common(1)[0][0] + sum(out[:2])
        )
        return score + heights[9] + len(heights) + heights[1] + shares[1] + grid[1][0] + rows[0][0]


class Tries(Four):
    def cell(self, board, r, c):
        try:
            return board[r][c]
        except IndexError:
            return 7

    def run(self, board, r, c):
        return sum(board[r + i, c + i] for i in range(3))

    def evaluate_board(self, board, player):
        score = 0
        for r in range(3, 6):
            for c in range(COLS):
                try:
                    score += 1
                    if board[r][c] == board[r][c + 1] == player:
                        score += self.run(board, r, c) + 10
                    score += 12 // int(board[r, c] + 1) + PIECE_VALUES[c]
                except ZeroDivisionError:
                    continue
                except (KeyError, IndexError) as error:
                    score -= 3 * c
                else:
                    score += 100
                score += self.cell(board, r + 1, c - 8)
        return score


def scaled(factor):
    class Closed(Four):
        def evaluate_board(self, board, player):
            rows, cols = board.shape
            return factor * player * sum(board[r, c] << c for r in range(rows) for c in range(cols))

    return Closed


STYLES = [
    *(Corners, Table, Frontier, Tutorial, Phases, Arrays, Masks, Regions, Search, Listed),
    *(Generated, Vectorised, Tallies, Material, Men, MoreMen, Lines, Found, scaled(0.3)),
    *(Floods, Counts, Tries),
]
