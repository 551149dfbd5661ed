"""The bundled agents: a package for each family, and in it a module for each algorithm.

The depth-limited searches share `deepening` and `evaluation`, and the sampling ones `simulation`.
`compiled` has the searches that Numba compiles. Importing all this must stay cheap: Numba loads
only when a kernel is used.
"""

from pathlib import Path

import arena
from arena_agents.baselines import Greedy, Random
from arena_agents.equilibrium import CFR, BestResponse
from arena_agents.expectiminimax import Expectiminimax, Maxn
from arena_agents.game_specific import (
    AlwaysCooperate,
    AlwaysDefect,
    Density,
    Equity,
    Grudger,
    Pavlov,
    TitForTat,
)
from arena_agents.mcts import ISMCTS, MCTS
from arena_agents.minimax import PVS, AlphaBeta, Minimax, Solver
from arena_agents.puct import PUCT
from arena_agents.puct.model import external_weights

__all__ = ["PUCT", "PVS", "AlphaBeta", "Expectiminimax", "Greedy", "Maxn", "Minimax"]


@arena.hookimpl
def arena_agents() -> list[type[arena.Agent]]:
    return [
        Random,
        Greedy,
        Minimax,
        AlphaBeta,
        PVS,
        Solver,
        MCTS,
        Expectiminimax,
        Maxn,
        ISMCTS,
        CFR,
        Density,
        Equity,
        TitForTat,
        Grudger,
        Pavlov,
        AlwaysCooperate,
        AlwaysDefect,
        BestResponse,
        PUCT,
    ]


@arena.hookimpl
def arena_experts(job: str) -> list[str]:
    return {
        "solve": ["solver"],
        "advise": ["pvs", "expectiminimax", "maxn", "ismcts", "best_response", "mcts", "random"],
        "compare": ["minimax", "alphabeta", "alphabeta:ordering=true"],
    }[job]


@arena.hookimpl
def arena_linked_files(file: Path) -> list[str]:
    return external_weights(file) if file.suffix.lower() == ".onnx" else []
