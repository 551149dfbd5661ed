"""The strong search: its options. The algorithm is in `compiled/pvs.py`."""

from collections.abc import Iterable
from typing import Any

import arena
from arena_agents.compiled.adapters import KernelAdapter, PythonAdapter
from arena_agents.compiled.ordering import new_ordering
from arena_agents.compiled.pvs import Engine, Switches
from arena_agents.compiled.transposition import check_megabytes, new_table
from arena_agents.deepening import Deepening, Finding


class PVS(Deepening):
    """Principal-variation search with a table, move ordering and quiescence: the strong one.

    Each enhancement is a switch, so that a tournament can measure its worth. `null_move`,
    `reductions` and `futility` act only in games whose kernels ask for them.
    """

    name = "pvs"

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
        super().__init__(depth)
        if depth is None and not deepening:
            raise ValueError("deepening=false needs a depth, as in pvs:deepening=false,depth=6")
        self._deepening, self._table_mb = deepening, check_megabytes(table_mb)
        self._orderings = ordering, killers, history
        self._switches = Switches(
            scout, table, table_ordering, quiescence, extensions, null_move, reductions, futility
        )
        self._engine: Engine | None = None
        self._seat: int | None = None

    def prepare(self, game: arena.Game[Any, Any]) -> None:
        self._new_engine(game)

    def choose(self, turn: arena.Turn) -> Any:
        # An evaluation in Python may judge the seats differently, so a table serves one seat.
        if self._engine is None or self._engine.game is not turn.game or self._seat != turn.seat:
            self._engine, self._seat = self._new_engine(turn.game), turn.seat
        self._engine.begin_move()
        return super().choose(turn)

    def depths(self, limit: int) -> Iterable[int]:
        return range(1, limit + 1) if self._deepening else [limit]

    def search_to(self, turn: arena.Turn, depth: int) -> Finding:
        assert self._engine is not None
        return self._engine.search_to(turn, depth)

    def _new_engine(self, game: Any) -> Engine:
        native = self.runs_on_kernel(game)
        adapter = KernelAdapter(game) if native else PythonAdapter(game, self.static_value)
        ordering = new_ordering(*self._orderings)
        return Engine(adapter, new_table(self._table_mb), ordering, self._switches)
