"""The bundled agents. Importing them must stay cheap: Numba loads only when a kernel is used."""

import arena
from arena_agents.alphabeta import AlphaBeta
from arena_agents.best_response import BestResponse
from arena_agents.cfr.agent import CFR
from arena_agents.density import Density
from arena_agents.dilemma import AlwaysCooperate, AlwaysDefect, Grudger, Pavlov, TitForTat
from arena_agents.equity import Equity
from arena_agents.expectiminimax import Expectiminimax
from arena_agents.greedy import Greedy
from arena_agents.ismcts import ISMCTS
from arena_agents.maxn import Maxn
from arena_agents.mcts import MCTS
from arena_agents.minimax import Minimax
from arena_agents.pvs import PVS
from arena_agents.random import Random
from arena_agents.solver import Solver

__all__ = ["PVS", "AlphaBeta", "Minimax"]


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
    ]


@arena.hookimpl
def arena_experts(job: str) -> list[str]:
    return {
        "solve": ["solver"],
        "advise": ["pvs", "expectiminimax", "maxn", "ismcts", "best_response", "mcts", "random"],
        "compare": ["minimax", "alphabeta", "alphabeta:ordering=true"],
    }[job]
