"""Minimax and alpha-beta, visiting exactly the nodes that their Python forms do."""

from typing import Any

import arena
from arena.kernel import ONGOING, SEAT, Struct, Words, compiled, ending, offset
from arena_agents.compiled import MAX_PLY, scores
from arena_agents.compiled.adapters import KernelAdapter, OwnScaleAdapter
from arena_agents.compiled.context import (
    CompiledSearch,
    SearchContext,
    clear_path,
    extend_path,
    is_drawn_by_repetition,
    tick,
)
from arena_agents.deepening import SearchResult
from arena_agents.evaluation import Evaluation

INFINITY = 1 << 60
"""Above the other searches', since an evaluation may be a wide score here."""


class Search(Struct):
    context: SearchContext
    prunes: bool
    ordering: bool
    quiescence: bool
    mate_distance: bool
    lift: int
    """Added to the size of a terminal score, where evaluations may exceed `MAX_SCORE`."""


def static_score(search: Search, state: Words, depth: int, ply: int) -> int:
    """The score of a leaf, or `ONGOING` if the search goes on from here."""
    context = search.context
    clear_path(context, ply)
    payoff = context.rules.outcome(state)
    if payoff != ONGOING:
        context.leaves += 1
        lift = search.lift * ((payoff > 0) - (payoff < 0))
        return ending(payoff, ply if search.mate_distance else 0) + lift
    if context.rules.repetitions and is_drawn_by_repetition(context, state, ply):
        context.leaves += 1
        return 0
    if depth > 0:
        return ONGOING
    context.estimates += 1
    if search.quiescence and ply < MAX_PLY:
        return ONGOING
    context.leaves += 1
    return context.rules.evaluate(state)


def keep_noisy(context: SearchContext, state: Words, moves: Words, count: int) -> int:
    kept = 0
    for index in range(count):
        moves[kept] = moves[index]
        kept += context.rules.is_noisy(state, moves[index])
    return kept


def sort_by_priority(context: SearchContext, state: Words, moves: Words, count: int) -> None:
    """An insertion sort, which is stable like Python's."""
    ranks = offset(moves, count)
    for index in range(count):
        move, rank, place = moves[index], context.rules.priority(state, moves[index]), index
        while place and ranks[place - 1] < rank:
            moves[place], ranks[place] = moves[place - 1], ranks[place - 1]
            place -= 1
        moves[place], ranks[place] = move, rank


def alphabeta(search: Search, state: Words, depth: int, ply: int, alpha: int, beta: int) -> int:
    """The score of a node that is not a leaf. Leaves are scored in the loop, to save a call."""
    context = search.context
    moves = offset(state, context.rules.words)
    count, best = context.rules.moves(state, moves), -INFINITY
    if depth <= 0 and not context.rules.is_forced(state):
        noisy = keep_noisy(context, state, moves, count)
        if noisy < count:
            context.leaves += noisy == 0
            count, best = noisy, context.rules.evaluate(state)
    if search.ordering:
        sort_by_priority(context, state, moves, count)
    child = offset(moves, count)
    for index in range(count):
        alpha = max(alpha, best)
        if alpha >= beta and search.prunes:
            context.cutoffs += 1
            break
        if not tick(context):
            break
        context.rules.play(state, moves[index], child)
        same_seat = child[SEAT] == state[SEAT]
        score = static_score(search, child, depth - 1, ply + 1)
        if score == ONGOING:
            low, high = (alpha, beta) if same_seat else (-beta, -alpha)
            score = alphabeta(search, child, depth - 1, ply + 1, low, high)
            if context.stopped:
                break
        if not same_seat:
            score = -score
        if alpha < score < beta:
            extend_path(context, ply, moves[index])
        best = max(best, score)
    return best


def search_root(search: Search, depth: int) -> int:
    context = search.context
    if not tick(context):
        return 0
    score = static_score(search, context.root, depth, 0)
    if score != ONGOING:
        return score
    return alphabeta(search, context.root, depth, 0, -INFINITY, INFINITY)


class CompiledAlphaBeta(CompiledSearch):
    """The compiled form of a `Textbook` search with these switches."""

    def __init__(self, game: Any, evaluation: Evaluation, switches: dict[str, bool]) -> None:
        self._search, self._search_root = Search(**switches), compiled(search_root)
        self._settings = evaluation.program, switches
        if evaluation.in_kernel:
            adapter = KernelAdapter(game)
        else:
            adapter = OwnScaleAdapter(game, evaluation, wide=True)
            self._search.lift = scores.WIDE_LIMIT
        super().__init__(self._search.context, adapter)

    def serves(self, game: Any, evaluation: Evaluation, switches: dict[str, bool]) -> bool:
        """Whether it was made for these."""
        return game is self.game and self._settings == (evaluation.program, switches)

    def search_to(self, turn: arena.Turn, depth: int) -> SearchResult:
        search = self._search
        with self.within_budget(turn):
            score = self._search_root(search, depth)
        return self.result(turn.state, score, mate_distance=search.mate_distance, lift=search.lift)
