"""`games`, `agents` and `plugins`: what is there."""

import shutil
import textwrap
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from arena.cli import flags
from arena.cli.output import Row, emit
from arena.text import printable
from arena.traits import Trait

if TYPE_CHECKING:
    from arena.discovery.catalog import Catalog
    from arena.discovery.offers import Offer


@flags.command("arena games --plugins my_games/")
@flags.common
def games(plugins: Sequence[Path], form: str, **_: object) -> None:
    """List the games, with their classes and options."""
    from arena.discovery.catalog import Catalog

    catalog = Catalog(plugins).warn_of_failures()
    offers = catalog.offers("game")
    rows = [_row(catalog, offer, _classification(offer)) for offer in offers]
    _list(rows, offers, form, [_class_in_words(offer) for offer in offers])


@flags.command("arena agents --game backgammon")
@click.option("--game", shell_complete=flags.names_of("game"), help="Only those that can play it.")
@flags.common
def agents(game: str | None, plugins: Sequence[Path], form: str, **_: object) -> None:
    """List the agents, with what they play and their options."""
    from arena.discovery.catalog import Catalog
    from arena.discovery.recipe import build_game

    catalog = Catalog(plugins).warn_of_failures()
    offers = catalog.offers("agent")
    if game is not None:
        offers = catalog.agents_for(build_game(catalog.recipe("game", game)))
    rows = [
        _row(catalog, offer, {"plays": [str(t) for t in offer.traits], "games": offer.games})
        for offer in offers
    ]
    _list(rows, offers, form, [_repertoire(offer) for offer in offers])


@flags.command("arena plugins --plugins submissions/")
@flags.common
def plugins(plugins: Sequence[Path], form: str, **_: object) -> None:
    """List the plugins, and why any failed to load."""
    from arena.discovery.catalog import Catalog

    rows = [
        {
            "name": each.source.name,
            "origin": each.source.origin,
            "games": [offer.name for offer in each.offers if offer.kind == "game"],
            "agents": [offer.name for offer in each.offers if offer.kind == "agent"],
            "observes": each.observes,
            "error": each.error,
        }
        for each in Catalog(plugins).inventories
    ]
    emit(rows, form, {"plugin": "name", "origin": "origin", "offers": _offered})


def _offered(row: Row) -> str:
    if row["error"]:
        return f"FAILED: {row['error']}"
    parts = [f"{kind}: {', '.join(row[kind])}" for kind in ("games", "agents") if row[kind]]
    return "; ".join(parts + ["an observer"] * row["observes"]) or "nothing"


def _row(catalog: "Catalog", offer: "Offer", traits: dict[str, Any]) -> Row:
    return {
        "name": catalog.short_name(offer),
        "summary": offer.summary,
        **traits,
        "options": {option.name: option.default for option in offer.options},
        "plugin": offer.source.name,
        "origin": offer.source.origin,
    }


def _classification(game: "Offer") -> dict[str, Any]:
    axes = Trait.CHANCE, Trait.HIDDEN, Trait.SIMULTANEOUS, Trait.CONTINUOUS
    holds = {str(axis): axis in game.traits for axis in axes}
    return {"players": game.players, **holds, "zero_sum": Trait.GENERAL_SUM not in game.traits}


def _class_in_words(game: "Offer") -> str:
    axes = {
        Trait.CHANCE: ("deterministic", "chance"),
        Trait.HIDDEN: ("open", "hidden"),
        Trait.SIMULTANEOUS: ("sequential", "simultaneous"),
        Trait.CONTINUOUS: ("discrete", "continuous"),
    }
    if game.players > 1:
        axes[Trait.GENERAL_SUM] = "zero-sum", "general-sum"
    words = [pair[axis in game.traits] for axis, pair in axes.items()]
    return ", ".join([f"{game.players} player{'s' * (game.players > 1)}", *words])


def _repertoire(agent: "Offer") -> str:
    if agent.games:
        return f"plays {', '.join(agent.games)}"
    if agent.traits == Trait.ALL:
        return "plays every class of game"
    if not agent.traits:
        return "plays two-player, zero-sum, open games without chance"
    return f"plays no {str(~agent.traits).replace(', ', ' or ')} games"


def _list(rows: list[Row], offers: Sequence["Offer"], form: str, traits: list[str]) -> None:
    """A table would need more than 80 columns, so each offer gets a paragraph under its plugin."""
    if form != "table" or not rows:
        emit(rows, form)
        return
    indent = min(max(len(row["name"]) for row in rows), 16) + 4
    width, source = min(shutil.get_terminal_size().columns, 100), None
    for row, offer, trait in zip(rows, offers, traits, strict=True):
        if offer.source != source:
            gap, source = "\n" if source else "", offer.source
            print(gap + printable(f"{source.name} ({source.origin})"))
        options = offer.options and f"options: {' '.join(map(str, offer.options))}"
        lead = f"  {row['name']}  ".ljust(indent)
        for text in filter(None, [offer.summary, trait, options]):
            margins = {"initial_indent": lead, "subsequent_indent": " " * indent}
            print(textwrap.TextWrapper(width, **margins).fill(printable(str(text))))  # type: ignore[arg-type]
            lead = " " * indent
