"""What the tests of the searches share: random games, random positions and brute force."""

import random
from functools import cache

import arena


def search(agent, game, state=None, **budget):
    """The move that an agent chooses, and its statistics."""
    turn = arena.Turn.at(game, game.start() if state is None else state, arena.Budget(**budget))
    return agent.choose(turn), turn.stats


def after(game, moves, state=None):
    state = game.start() if state is None else state
    for move in moves.split() if isinstance(moves, str) else moves:
        state = game.play(state, game.read_move(state, move) if isinstance(move, str) else move)
    return state


def random_position(game, seed, plies):
    """An unfinished position after at most so many random moves."""
    rng, state = random.Random(seed), game.start()
    for _ in range(plies):
        child = game.play(state, rng.choice(game.moves(state)))
        if game.is_over(child):
            break
        state = child
    return state


def brute_force(game):
    """A function from a state to seat 0's payoff and the plies to the end, by the quickest win."""

    @cache
    def solve(state):
        if game.is_over(state):
            return game.payoffs(state)[0], 0
        results = [solve(game.play(state, move)) for move in game.moves(state)]
        choose = min if game.to_move(state) else max
        payoff, plies = choose(results, key=lambda r: (r[0], -r[1] if r[0] > 0 else r[1]))
        return payoff, plies + 1

    return solve


class RandomGraphGame(arena.Game):
    """A random game with uneven depth, passes, extra turns, transpositions and graded payoffs."""

    def __init__(self, seed, length=7):
        rng = random.Random(seed)
        self.nodes = {}
        for level in range(length + 4):
            for place in range(5):
                ends = level >= length or (level > 1 and rng.random() < 0.15)
                count = 0 if ends else rng.randint(1, 3)
                children = [(level + rng.choice((1, 1, 3)), rng.randrange(5)) for _ in range(count)]
                payoff = rng.choice((-1, -1, -0.3, 0, 0.1, 0.7, 1, 1))
                self.nodes[level, place] = rng.randrange(2), children, payoff, rng.random() - 0.5

    def start(self):
        return 0, 0

    def to_move(self, state):
        return self.nodes[state][0]

    def moves(self, state):
        count = len(self.nodes[state][1])
        return [None] if count == 1 else list(range(count))

    def play(self, state, move):
        return self.nodes[state][1][move or 0]

    def is_over(self, state):
        return not self.nodes[state][1]

    def payoffs(self, state):
        return self.nodes[state][2], -self.nodes[state][2]

    def evaluate(self, state, seat):
        return -self.nodes[state][3] if seat else self.nodes[state][3]

    def is_noisy(self, state, move):
        return self.nodes[self.play(state, move)][3] > 0.2
