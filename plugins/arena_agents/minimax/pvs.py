"""The `pvs` agent and its options. The algorithm is in `arena_agents.compiled.pvs`."""

from functools import partial
from typing import Any

import arena
from arena_agents.compiled.adapters import adapter_for
from arena_agents.compiled.ordering import new_ordering
from arena_agents.compiled.pvs import CompiledPVS, Switches
from arena_agents.compiled.transposition import check_megabytes, new_table
from arena_agents.deepening import check_depth, deepen
from arena_agents.evaluation import EvaluatingAgent, Evaluation, find_evaluation


class PVS(EvaluatingAgent):
    """Principal-variation search with a transposition table, move ordering and quiescence.

    Each enhancement is a switch, so that a tournament can measure its worth. `null_move`,
    `reductions` and `futility` act only in games whose kernels ask for them.

    Subclass it and define `evaluate_board`, which is compiled, or `evaluate`, to search with your
    own evaluation. `choose(turn)` returns the best move of the deepest finished search, and writes
    its statistics to `turn.stats`.

    :param depth: Deepen to this many plies, whatever the node budget. By default the search
        deepens until the budget is spent.
    :param deepening: Use iterative deepening. False searches once, to `depth`.
    :param scout: Search each move after the first with a null window.
    :param table: Keep a transposition table, from move to move.
    :param table_mb: The most megabytes that the table may take.
    :param table_ordering: Try the table's move first.
    :param ordering: Order moves by the game's `priority`.
    :param killers: Favour the moves that made a cutoff at the same ply.
    :param history: Favour the moves that have often made a cutoff.
    :param quiescence: Past the depth, go on searching noisy moves.
    :param extensions: Search a ply deeper after a check or a compulsory capture.
    :param null_move: Use null-move pruning.
    :param reductions: Use late-move reductions.
    :param futility: Use futility pruning.
    :param compiled: False runs `evaluate_board` and a `BoardGame` in Python, with the same results.
    :raises ValueError: If `depth` is not from 1 to `arena.MAX_DEPTH`, if `table_mb` is not from 1
        to 4096, or if `deepening` is false and there is no `depth`.
    :raises arena.ArenaError: From `choose`, if `evaluate` returns NaN or something not a number,
        or if an unfinished position of a game in Python has no move or more than 4,096.
    """

    name = "pvs"
    plays = arena.Trait.NONE
    _shares_options = True
    # Defaults for a subclass whose own constructor does not call this one. Most are private, since
    # a subclass may well have a `table` or a `history` of its own.
    depth: int | None = None
    compiled = __deepening = __ordering = __killers = __history = __scout = __table = True
    __table_ordering = __quiescence = __extensions = __null_move = __reductions = __futility = True
    __table_mb = 32
    __engine: CompiledPVS | None = None
    __purpose: Any = None

    def __init__(
        self,
        depth: int | None = None,
        deepening: bool = True,
        scout: bool = True,
        table: bool = True,
        table_mb: int = 32,
        table_ordering: bool = True,
        ordering: bool = True,
        killers: bool = True,
        history: bool = True,
        quiescence: bool = True,
        extensions: bool = True,
        null_move: bool = True,
        reductions: bool = True,
        futility: bool = True,
        compiled: bool = True,
    ) -> None:
        self.depth = check_depth(depth)
        if depth is None and not deepening:
            raise ValueError("deepening=false needs a depth, as in pvs:deepening=false,depth=6")
        self.__deepening, self.__table_mb = deepening, check_megabytes(table_mb)
        self.__ordering, self.__killers, self.__history = ordering, killers, history
        self.__scout, self.__table, self.__table_ordering = scout, table, table_ordering
        self.__quiescence, self.__extensions, self.__null_move = quiescence, extensions, null_move
        self.__reductions, self.__futility, self.compiled = reductions, futility, compiled

    def prepare(self, game: arena.Game[Any, Any]) -> None:
        self.__new_engine(game, find_evaluation(self, game, early=True))

    def choose(self, turn: arena.Turn) -> Any:
        self.game, turn.stats.nodes = turn.game, 0
        evaluation = find_evaluation(self, turn.game)
        # An agent's own evaluation may judge the seats differently, so a table serves one seat.
        purpose = id(turn.game), turn.seat, evaluation.is_own, evaluation.program
        if self.__engine is None or purpose != self.__purpose:
            self.__engine, self.__purpose = self.__new_engine(turn.game, evaluation), purpose
        self.__engine.begin_move(turn.seat)
        search_to = partial(self.__engine.search_to, turn)
        return deepen(turn, search_to, self.depth, always_from_one=self.__deepening)

    def __new_engine(self, game: arena.Game[Any, Any], evaluation: Evaluation) -> CompiledPVS:
        adapter = adapter_for(game, evaluation, compiled=self._may_compile())
        ordering = new_ordering(self.__ordering, self.__killers, self.__history)
        switches = Switches(
            *(self.__scout, self.__table, self.__table_ordering, self.__quiescence),
            *(self.__extensions, self.__null_move, self.__reductions, self.__futility),
        )
        return CompiledPVS(adapter, new_table(self.__table_mb), ordering, switches)
