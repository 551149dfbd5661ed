"""Evaluations and games as tutorials and students' repositories have them, libraries and all."""

# ruff: noqa
import heapq
import itertools
import math
from collections import Counter, namedtuple
from typing import NamedTuple

import numpy as np

import arena
from arena_agents import AlphaBeta
from arena_agents.expectiminimax import Expectiminimax

Kind = namedtuple("Kind", "value reach")
KINDS = {1: Kind(1, 0.5), 2: Kind(3, 1), 3: Kind(3, 1), 4: Kind(5, 2), 5: Kind(9, 2), 6: Kind(0, 0)}


class Point(NamedTuple):
    row: int
    col: int


STEPS = [Point(0, 1), Point(1, 0), Point(0, -1), Point(-1, 0)]


def neighbours(x, y, last=7):
    found = []
    if x != 0:
        found.append((x - 1, y))
    if x != last:
        found.append((x + 1, y))
    if y != 0:
        found = found + [(x, y - 1)]
    if y != last:
        found += [(x, y + 1)]
    return found


def ratio(mine, theirs):
    if mine + theirs == 0:
        return 0
    return 100 * (mine - theirs) / (mine + theirs)


class Parity(AlphaBeta):
    games = ["othello"]

    def evaluate_board(self, board, player):
        coins = ratio(sum(sum(board == player)), sum(sum(board == -player)))
        corners = [board[r][c] for r, c in itertools.product([0, 7], repeat=2)]
        open_cells = {1: 0, -1: 0}
        for x, y in zip(*np.nonzero(board)):
            open_cells[board[x, y]] += any(board[a][b] == 0 for a, b in neighbours(x, y))
        weights = {"coins": 10, "corners": 801.724, "frontier": 74.396}
        scores = {
            "coins": coins,
            "corners": ratio(corners.count(player), corners.count(-player)),
            "frontier": -ratio(open_cells[player], open_cells[-player]),
        }
        return sum(weights[key] * value for key, value in scores.items())


class Census(AlphaBeta):
    games = ["othello"]

    def evaluate_board(self, board, player):
        import math
        from numpy import unique

        values, counts = unique(board, return_counts=True)
        census = dict(zip(values, counts))
        empty = census.pop(0, 0)
        fullest = np.argsort(np.abs(board).sum(axis=1), kind="stable")[-1]
        edge = set()
        for at in range(8):
            edge |= {(0, at), (at, 0)}
        score = sum(board[cell] for cell in edge) * player
        return score + census.get(player, 0) / math.sqrt(empty + 1) + fullest + len(census)


class Tropism(AlphaBeta):
    games = ["chess"]

    def evaluate_board(self, board, player):
        king = Point(*np.unravel_index(np.argmax(board * -player), board.shape))
        score = 0
        for (r, c), piece in np.ndenumerate(board):
            if piece * player > 0:
                kind, here = KINDS[abs(piece)], Point(row=r, col=c)
                score += kind.value - kind.reach * math.dist(here, king) / 10
        for step in STEPS:
            if 0 <= king.row + step.row < 8 and 0 <= king.col + step.col < 8:
                score += board[king.row + step.row][king.col + step.col] == 0
        return score


class Huddle(AlphaBeta):
    games = ["checkers"]

    def evaluate_board(self, board, player):
        cells = list(itertools.chain.from_iterable(board))
        tally = Counter(filter(None, sum(board.tolist(), [])))
        del tally[max(tally)]
        mine = [np.array(divmod(at, 8)) for at, cell in enumerate(cells) if cell * player > 0]
        spread = sum(np.linalg.norm(a - b) for a, b in itertools.combinations(mine, 2))
        return sum(cells) * player - spread / 100 + len(tally)


class Snake(Expectiminimax):
    games = ["2048"]

    def evaluate_board(self, board, player):
        snake = []
        for i, col in enumerate(zip(*board)):
            snake.extend(reversed(col) if i % 2 == 0 else col)
        top = max(snake)
        return sum(x / 10**n for n, x in enumerate(snake)) - math.pow(
            (board[3][0] != top) * abs(board[3][0] - top), 2
        )


class Smooth(Expectiminimax):
    games = ["2048"]

    def evaluate_board(self, board, player):
        logs = np.log2(np.where(board == 0, 1, board))
        rough = 0
        for line in itertools.chain(logs, logs.T):
            tiles = [tile for tile in line if tile]
            rough += sum(abs(a - b) for a, b in itertools.pairwise(tiles))
        order = max(
            np.sum(np.diff(np.rot90(logs, turns), axis=1).clip(max=0)) for turns in range(4)
        )
        return 2.7 * math.log(np.count_nonzero(board == 0) + 1) - 0.1 * rough + order + logs.max()


class Hex(arena.BoardGame):
    SIDES = [(-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0)]

    def __init__(self, size: int = 4):
        self.size = size

    def initial_board(self):
        return np.zeros((self.size, self.size), dtype=int)

    def legal_moves(self, board, player):
        return list(zip(*np.where(board == 0)))

    def around(self, r, c):
        for dr, dc in self.SIDES:
            if 0 <= r + dr < self.size and 0 <= c + dc < self.size:
                yield r + dr, c + dc

    def distance(self, board, player):
        grid = board if player == 1 else board.T
        queue, best = [], {}
        for c in range(self.size):
            if grid[0][c] != -player:
                heapq.heappush(queue, (0 if grid[0][c] == player else 1, (0, c)))
        while queue:
            cost, (r, c) = heapq.heappop(queue)
            if (r, c) in best:
                continue
            best[(r, c)] = cost
            if r == self.size - 1:
                return cost
            for nr, nc in self.around(r, c):
                if grid[nr][nc] != -player:
                    heapq.heappush(queue, (cost + (grid[nr][nc] == 0), (nr, nc)))
        return float("inf")

    def make_move(self, board, player, move):
        board[move[0]][move[1]] = player
        return self.distance(board, player) == 0

    def evaluate_board(self, board, player):
        return self.distance(board, -player) - self.distance(board, player)


def group_of(board, start):
    chain, reached, frontier = {start}, set(), [start]
    while frontier:
        current = frontier.pop()
        chain.add(current)
        for near in neighbours(*current, last=len(board) - 1):
            if board[near] == board[start] and near not in chain:
                frontier.append(near)
            elif board[near] == 0:
                reached |= {near}
    return chain, reached


class AtariGo(arena.BoardGame):
    def initial_board(self):
        return [[0 for _ in range(4)] for _ in range(4)]

    def captures(self, board, player, move):
        enemies = (near for near in neighbours(*move, last=3) if board[near] == -player)
        return any(not group_of(board, near)[1] for near in enemies)

    def legal_moves(self, board, player):
        for move in itertools.product(range(4), range(4)):
            if board[move] == 0:
                board[move] = player
                is_legal = self.captures(board, player, move) or len(group_of(board, move)[1]) > 0
                board[move] = 0
                if is_legal:
                    yield move

    def make_move(self, board, player, move):
        board[move] = player
        return self.captures(board, player, move)

    def final_payoff(self, board, player):
        return -1


EVALUATIONS = [Parity, Census, Tropism, Huddle, Snake, Smooth]
GAMES = [Hex, AtariGo]
