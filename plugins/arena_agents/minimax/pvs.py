"""The `pvs` agent and its options. The algorithm is in `arena_agents.compiled.pvs`."""

from functools import partial
from typing import Any

import arena
from arena_agents.compiled.adapters import adapter_for
from arena_agents.compiled.ordering import new_ordering
from arena_agents.compiled.pvs import CompiledPVS, Switches
from arena_agents.compiled.transposition import check_megabytes, new_table
from arena_agents.deepening import check_depth, deepen
from arena_agents.evaluation import EvaluatingAgent, find_evaluation


class PVS(EvaluatingAgent):
    """Principal-variation search with a transposition table, move ordering and quiescence.

    Each enhancement is a switch, so that a tournament can measure its worth. `null_move`,
    `reductions` and `futility` act only in games whose kernels ask for them.

    Subclass it and override `evaluate` to search with your own evaluation. `choose(turn)` returns
    the best move of the deepest finished search, and writes its statistics to `turn.stats`.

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
    :raises ValueError: If `depth` is not from 1 to `arena.MAX_DEPTH`, if `table_mb` is not from 1
        to 4096, or if `deepening` is false and there is no `depth`.
    :raises arena.ArenaError: From `choose`, if `evaluate` returns NaN or something not a number,
        or if an unfinished position of a game in Python has no move or more than 4,096.
    """

    name = "pvs"
    plays = arena.Trait.NONE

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
    ) -> None:
        self.depth = check_depth(depth)
        if depth is None and not deepening:
            raise ValueError("deepening=false needs a depth, as in pvs:deepening=false,depth=6")
        self._deepening, self._table_mb = deepening, check_megabytes(table_mb)
        self._orderings = ordering, killers, history
        self._switches = Switches(
            scout, table, table_ordering, quiescence, extensions, null_move, reductions, futility
        )
        self._engine: CompiledPVS | None = None
        self._seat: int | None = None

    def prepare(self, game: arena.Game[Any, Any]) -> None:
        self._new_engine(game)

    def choose(self, turn: arena.Turn) -> Any:
        # An evaluation in Python may judge the seats differently, so a table serves one seat.
        if self._engine is None or self._engine.game is not turn.game or self._seat != turn.seat:
            self._engine, self._seat = self._new_engine(turn.game), turn.seat
        self._engine.begin_move()
        self.game, turn.stats.nodes = turn.game, 0
        search_to = partial(self._engine.search_to, turn)
        return deepen(turn, search_to, self.depth, always_from_one=self._deepening)

    def _new_engine(self, game: arena.Game[Any, Any]) -> CompiledPVS:
        adapter = adapter_for(game, find_evaluation(self, game))
        ordering = new_ordering(*self._orderings)
        return CompiledPVS(adapter, new_table(self._table_mb), ordering, self._switches)
