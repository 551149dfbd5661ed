"""Searches as students write them, right and wrong, each as the text of a file."""

HEAD = """
import math
import random

import arena


class Student(arena.Agent):
"""

TEXTBOOK = (
    HEAD
    + """
    def choose(self, turn):
        self.game, self.seat = turn.game, turn.seat
        best, alpha = turn.moves[0], -math.inf
        for move in turn.moves:
            child = self.game.play(turn.state, move)
            value = self.search(child, turn.budget.depth - 1, alpha, math.inf)
            if value > alpha:
                best, alpha = move, value
        return best

    def evaluate(self, state, seat):
        return self.game.evaluate(state, seat)

    def children(self, state):
        return (self.game.play(state, move) for move in self.game.moves(state))

    def search(self, state, depth, alpha, beta):
        if self.game.is_over(state):
            return self.game.payoffs(state)[self.seat]
        if depth == 0:
            return self.evaluate(state, self.seat)
        is_max = self.game.to_move(state) == self.seat
        best = -math.inf if is_max else math.inf
        for child in self.children(state):
            value = self.search(child, depth - 1, alpha, beta)
            if is_max:
                best = max(best, value)
                alpha = max(alpha, best)
            else:
                best = min(best, value)
                beta = min(beta, best)
            if alpha >= beta:
                break
        return best
"""
)

NEGAMAX = (
    HEAD
    + """
    def __init__(self, depth: int = 4):
        self.depth = depth

    def start(self, game, seat):
        self.game = game

    def choose(self, turn):
        return self.negamax(turn.state, turn.seat, self.depth, -math.inf, math.inf)[1]

    def negamax(self, state, seat, depth, alpha, beta):
        game, best = self.game, None
        if game.is_over(state):
            return game.payoffs(state)[seat] * (1000 + depth), None
        if depth == 0:
            return game.evaluate(state, seat), None
        for move in game.moves(state):
            value = -self.negamax(game.play(state, move), 1 - seat, depth - 1, -beta, -alpha)[0]
            if value >= beta:
                return beta, move
            if value > alpha:
                alpha, best = value, move
        return alpha, best
"""
)

EXPECTIMINIMAX = (
    HEAD
    + """
    def choose(self, turn):
        game = turn.game

        def value(state, depth):
            if game.is_over(state):
                return game.payoffs(state)[turn.seat]
            if depth == 0:
                return game.evaluate(state, turn.seat)
            mover = game.to_move(state)
            values = [value(game.play(state, move), depth - 1) for move in game.moves(state)]
            if mover == arena.CHANCE:
                weights = game.weights(state)
                return sum(w * v for w, v in zip(weights, values)) / sum(weights)
            return max(values) if mover == turn.seat else min(values)

        depth = turn.budget.depth
        return max(turn.moves, key=lambda move: value(game.play(turn.state, move), depth - 1))
"""
)


def changed(code, *edits):
    for old, new in zip(edits[::2], edits[1::2], strict=True):
        assert old in code
        code = code.replace(old, new)
    return code


CHILDREN = "(self.game.play(state, move) for move in self.game.moves(state))"
EVALUATION = "return self.game.evaluate(state, seat)"
CUTOFF = "if alpha >= beta:"
SORTED = f"""sorted(
            {CHILDREN},
            key=lambda child: -self.game.evaluate(child, self.game.to_move(state)),
        )"""
DEEPENING = changed(
    TEXTBOOK,
    "    def choose(self, turn):",
    """    def choose(self, turn):
        for depth in range(1, turn.budget.depth + 1):
            best = self.to_depth(turn, depth)
            turn.moves = [best, *(move for move in turn.moves if move != best)]
        return best

    def to_depth(self, turn, depth):""",
    "turn.budget.depth - 1",
    "depth - 1",
)
TABLE = changed(
    NEGAMAX,
    "self.game = game",
    "self.game, self.exact = game, {}",
    "        for move in game.moves(state):",
    """        if (state, depth) in self.exact:
            return self.exact[state, depth]
        for move in game.moves(state):""",
    "        return alpha, best",
    """        if best is not None:
            self.exact[state, depth] = alpha, best
        return alpha, best""",
)
OWN_EVALUATION = changed(TEXTBOOK, EVALUATION, "return len(str(state)) % 7 / 10")
FOR_CONNECT4 = changed(
    TEXTBOOK,
    EVALUATION,
    "return sum(row[3] != '.' for row in self.game.board(state)) / 10",
    "        self.game, self.seat =",
    "        assert len(turn.game.board(turn.state)) == 6\n        self.game, self.seat =",
)
MINIMAX = changed(TEXTBOOK, CUTOFF, "if False:")
SWAPPED = "depth - 1, alpha, beta)", "depth - 1, beta, alpha)"

ALPHA_BETAS = {
    "textbook": TEXTBOOK,
    "no pruning on a tie": changed(TEXTBOOK, CUTOFF, "if alpha > beta:"),
    "fail-hard negamax": NEGAMAX,
    "children made at once": changed(TEXTBOOK, CHILDREN, f"list{CHILDREN}"),
    "ordered by evaluation": changed(TEXTBOOK, CHILDREN, SORTED),
    "shuffled": changed(TEXTBOOK, CHILDREN, f"sorted({CHILDREN}, key=lambda _: random.random())"),
    "deepening": DEEPENING,
    "deepening and ordered": changed(DEEPENING, CHILDREN, SORTED),
    "with a table": TABLE,
    "its own evaluation": OWN_EVALUATION,
    "for one game": FOR_CONNECT4,
    "a subclass": "import arena_agents\nclass Student(arena_agents.AlphaBeta): pass",
}

PRUNES_TOO_LITTLE = "it visits what alpha-beta prunes"
WRONG = "it plays|it prunes positions"
NOT_ALPHA_BETAS = {
    "never prunes": (MINIMAX, PRUNES_TOO_LITTLE),
    "never prunes, but deepens": (changed(DEEPENING, CUTOFF, "if False:"), PRUNES_TOO_LITTLE),
    "never prunes, but sorts": (changed(MINIMAX, CHILDREN, SORTED), PRUNES_TOO_LITTLE),
    "never prunes, own values": (changed(OWN_EVALUATION, CUTOFF, "if False:"), PRUNES_TOO_LITTLE),
    "never prunes, one game": (changed(FOR_CONNECT4, CUTOFF, "if False:"), PRUNES_TOO_LITTLE),
    "lies about its nodes": (
        changed(MINIMAX, "return best\n\n", "turn.stats.nodes = 1\n        return best\n\n"),
        PRUNES_TOO_LITTLE,
    ),
    "window swapped": (changed(TEXTBOOK, *SWAPPED), WRONG),
    "window swapped, own values": (changed(OWN_EVALUATION, *SWAPPED), WRONG),
    "window swapped, one game": (changed(FOR_CONNECT4, *SWAPPED), WRONG),
    "window not swapped": (changed(NEGAMAX, "-beta, -alpha", "-alpha, -beta"), f"{WRONG}|None"),
    "root keeps no alpha": (
        changed(TEXTBOOK, "alpha, math.inf)", "-math.inf, math.inf)"),
        PRUNES_TOO_LITTLE,
    ),
    "no deep cutoffs": (
        changed(
            TEXTBOOK,
            "depth - 1, alpha, beta)",
            "depth - 1, *((best, math.inf) if is_max else (-math.inf, best)))",
        ),
        PRUNES_TOO_LITTLE,
    ),
    "prunes only for MIN": (
        changed(TEXTBOOK, CUTOFF, "if alpha >= beta and not is_max:"),
        PRUNES_TOO_LITTLE,
    ),
    "a tie takes the move": (changed(TEXTBOOK, "value > alpha", "value >= alpha"), WRONG),
    "always the first seat": (changed(TEXTBOOK, "(state, self.seat)", "(state, 0)"), WRONG),
    "a ply too deep": (changed(TEXTBOOK, "depth - 1, alpha, m", "depth, alpha, m"), "to depth 2"),
    "a fixed depth": (changed(TEXTBOOK, "turn.budget.depth", "2"), "to depth 2"),
    "no search": (HEAD + "    def choose(self, turn): return turn.moves[0]", "never calls"),
}

NOT_EXPECTIMINIMAXES = {
    "no weights": changed(EXPECTIMINIMAX, "game.weights(state)", "[1] * len(values)"),
    "chance as MIN": changed(EXPECTIMINIMAX, "mover == arena.CHANCE", "False"),
    "no division": changed(EXPECTIMINIMAX, " / sum(weights)", ""),
    "MIN as chance": changed(EXPECTIMINIMAX, "min(values)", "sum(values) / len(values)"),
}
