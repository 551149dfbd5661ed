"""The `games`, `agents` and `plugins` commands, which list what is installed."""

import shutil
import textwrap
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from arena.api.traits import Trait
from arena.cli import flags
from arena.cli.output import emit
from arena.cli.tables import Row
from arena.text.escaping import printable
from arena.text.plurals import counted

if TYPE_CHECKING:
    from arena.discovery.catalog import Catalog
    from arena.discovery.manifest import PluginInfo


@flags.command("arena games --plugins my_games/")
@flags.common
def games(plugins: Sequence[Path], form: str, **_: object) -> None:
    """List the games, with their classes and options."""
    from arena.discovery.catalog import Catalog

    catalog = Catalog(plugins).warn_of_failures()
    infos = catalog.infos("game")
    rows = [_row(catalog, info, _classification(info)) for info in infos]
    _list(rows, infos, form, [_class_in_words(info) for info in infos])


@flags.command("arena agents --game backgammon")
@click.option("--game", shell_complete=flags.names_of("game"), help="Only those that can play it.")
@flags.interface_in_plugins
@flags.common
def agents(game: str | None, plugins: Sequence[Path], form: str, **_: object) -> None:
    """List the agents, with what they play and their options."""
    from arena.discovery.catalog import Catalog
    from arena.discovery.spec import build_game

    catalog = Catalog(plugins).warn_of_failures()
    infos = catalog.infos("agent")
    if game is not None:
        infos = catalog.agents_for(build_game(catalog.spec("game", game)))
    rows = [
        _row(catalog, info, {"plays": [str(t) for t in info.traits], "games": info.games})
        for info in infos
    ]
    _list(rows, infos, form, [_games_played(info) for info in infos])


@flags.command("arena plugins --plugins submissions/")
@flags.interface_in_plugins
@flags.common
def plugins(plugins: Sequence[Path], form: str, **_: object) -> None:
    """List the plugins, and why any failed to load."""
    from arena.discovery.catalog import Catalog

    rows = [
        {
            "name": each.source.name,
            "origin": each.source.origin,
            "games": [info.name for info in each.infos if info.kind == "game"],
            "agents": [info.name for info in each.infos if info.kind == "agent"],
            "observes": each.observes,
            "error": each.error,
        }
        for each in Catalog(plugins).manifests
    ]
    emit(rows, form, {"plugin": "name", "origin": "origin", "offers": _contents})


def _contents(row: Row) -> str:
    if row["error"]:
        return f"FAILED: {row['error']}"
    parts = [f"{kind}: {', '.join(row[kind])}" for kind in ("games", "agents") if row[kind]]
    if row["observes"]:
        parts.append("an observer")
    return "; ".join(parts) or "nothing"


def _row(catalog: "Catalog", info: "PluginInfo", traits: dict[str, Any]) -> Row:
    return {
        "name": catalog.short_name(info),
        "summary": info.summary,
        **traits,
        "options": {option.name: option.default for option in info.options},
        "plugin": info.source.name,
        "origin": info.source.origin,
    }


def _classification(game: "PluginInfo") -> dict[str, Any]:
    axes = Trait.CHANCE, Trait.HIDDEN, Trait.SIMULTANEOUS, Trait.CONTINUOUS
    holds = {str(axis): axis in game.traits for axis in axes}
    return {"players": game.players, **holds, "zero_sum": Trait.GENERAL_SUM not in game.traits}


def _class_in_words(game: "PluginInfo") -> str:
    axes = {
        Trait.CHANCE: ("deterministic", "chance"),
        Trait.HIDDEN: ("open", "hidden"),
        Trait.SIMULTANEOUS: ("sequential", "simultaneous"),
        Trait.CONTINUOUS: ("discrete", "continuous"),
    }
    if game.players > 1:
        axes[Trait.GENERAL_SUM] = "zero-sum", "general-sum"
    words = [pair[axis in game.traits] for axis, pair in axes.items()]
    return ", ".join([counted(game.players, "player", "players"), *words])


def _games_played(agent: "PluginInfo") -> str:
    if agent.games:
        return f"plays {', '.join(agent.games)}"
    if agent.traits == Trait.ALL:
        return "plays every class of game"
    if not agent.traits:
        return "plays two-player, zero-sum, open games without chance"
    return f"plays no {str(~agent.traits).replace(', ', ' or ')} games"


def _list(rows: list[Row], infos: Sequence["PluginInfo"], form: str, traits: list[str]) -> None:
    """A table would need over 80 columns, so each row is a paragraph under its plugin."""
    if form != "table" or not rows:
        emit(rows, form)
        return
    indent = min(max(len(row["name"]) for row in rows), 16) + 4
    width, source = min(shutil.get_terminal_size().columns, 100), None
    for row, info, trait in zip(rows, infos, traits, strict=True):
        if info.source != source:
            gap, source = "\n" if source else "", info.source
            print(gap + printable(f"{source.name} ({source.origin})"))
        options = info.options and f"options: {' '.join(map(str, info.options))}"
        others = [each.name for each in info.parameters if each not in info.options]
        fixed = others and f"can't be options: {', '.join(others)}"
        lead = f"  {row['name']}  ".ljust(indent)
        for text in filter(None, [info.summary, trait, options, fixed]):
            line = printable(str(text))
            print(textwrap.fill(line, width, initial_indent=lead, subsequent_indent=" " * indent))
            lead = " " * indent
