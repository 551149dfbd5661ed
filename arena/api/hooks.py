"""The hooks that a plugin may implement, each marked with `@arena.hookimpl`."""

from collections.abc import Callable, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, Literal, NamedTuple

import pluggy

from arena.api.agent import Agent
from arena.api.game import AnyGame

PROJECT = "arena"

hookspec = pluggy.HookspecMarker(PROJECT)
hookimpl = pluggy.HookimplMarker(PROJECT)

ExpertJob = Literal["solve", "advise", "compare"]


class FinishedMatch(NamedTuple):
    """What an observer learns of a match. The tuples run by seat."""

    tournament: int
    id: int
    number: int
    ending: str
    agents: tuple[str, ...]
    payoffs: tuple[float | None, ...]
    forfeits: tuple[str | None, ...]


class FinishedTournament(NamedTuple):
    """What an observer learns of a tournament."""

    id: int
    name: str | None
    game: str
    matches: int


class Transcript(NamedTuple):
    """A stored match, whole. Fields and keys are named for the database's columns."""

    tournament: int
    tournament_name: str | None
    game: str
    id: int
    number: int
    round: int
    ending: str
    started_at: str
    position: str | None
    """Where play began, or None for the usual start."""
    opening_plies: int
    results: tuple[Mapping[str, Any], ...]
    """By seat."""
    moves: tuple[Mapping[str, Any], ...]


class ExportFormat(NamedTuple):
    """A form in which `arena export --format NAME` writes matches, one text after another."""

    name: str
    write: Callable[[Transcript], str]
    games: Sequence[str] = ()
    """The names of the only games that it can express. Empty means any."""


@hookspec
def arena_games() -> Sequence[type[AnyGame]]:
    """Return the plugin's games."""
    raise NotImplementedError


@hookspec
def arena_agents() -> Sequence[type[Agent]]:
    """Return the plugin's agents."""
    raise NotImplementedError


@hookspec
def arena_experts(job: ExpertJob) -> Sequence[str]:
    """Return agents, best first, for a command that needs a search and is given none.

    "solve" finds exact values, "advise" gives hints and judges moves, and "compare" fills the
    columns of `arena explain --compare`. Only installed plugins are asked.
    """
    raise NotImplementedError


@hookspec
def arena_export_formats() -> Sequence[ExportFormat]:
    """Return the plugin's formats for `arena export`. Only installed plugins are asked."""
    raise NotImplementedError


@hookspec
def arena_agent_files(agent: Agent) -> Sequence[str | PathLike[str]]:
    """Return the files outside the plugin that decide how one of its agents plays.

    They count towards its version, as an engine's executable must. Installed plugins only.
    """
    raise NotImplementedError


@hookspec
def arena_linked_files(file: Path) -> Sequence[str]:
    """Return the relative paths by which a file refers to others, as a model does to its weights.

    It is asked of each file that an option or an object names. Those others are then versioned,
    shown in the sandbox and sent to a cluster with it. Installed plugins only.
    """
    raise NotImplementedError


@hookspec
def arena_match_finished(match: FinishedMatch) -> None:
    """A match has been stored."""


@hookspec
def arena_tournament_finished(tournament: FinishedTournament) -> None:
    """A tournament's last match has been stored."""
