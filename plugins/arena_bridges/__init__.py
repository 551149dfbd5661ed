"""Bridges to other programs' games and engines. Importing them must load none of their extras."""

from typing import Any

import arena
from arena_bridges.axelrod.agent import Axelrod
from arena_bridges.connectx import ConnectX
from arena_bridges.openspiel.bot import OpenSpielMCTS
from arena_bridges.openspiel.game import OpenSpiel
from arena_bridges.pgn import write_pgn
from arena_bridges.program import Command
from arena_bridges.uci.agent import UCI


@arena.hookimpl
def arena_games() -> list[type[arena.Game[Any, Any]]]:
    return [OpenSpiel]


@arena.hookimpl
def arena_agents() -> list[type[arena.Agent]]:
    return [OpenSpielMCTS, UCI, Command, ConnectX, Axelrod]


@arena.hookimpl
def arena_agent_files(agent: arena.Agent) -> list[str]:
    if isinstance(agent, Command):
        return [agent.executable]
    if isinstance(agent, Axelrod):
        return [agent.version_file]
    return [agent.program] if isinstance(agent, UCI) else []


@arena.hookimpl
def arena_export_formats() -> list[arena.ExportFormat]:
    return [arena.ExportFormat("pgn", write_pgn, games=["chess"])]
