"""Fills in the templates, and writes them without overwriting a file."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from os import PathLike
from pathlib import Path
from typing import Any, Literal, NamedTuple, get_args

import jinja2

from arena.api.errors import ArenaError, UsageError, suggest, usage_error
from arena.api.game import Game
from arena.discovery.catalog import Catalog
from arena.discovery.plugin import Kind, check_name
from arena.discovery.sources import PROGRAM_MANIFEST
from arena.discovery.spec import prepared_game
from arena.scaffold.languages import LANGUAGES
from arena.scaffold.naming import class_name, module_name

Starter = Literal["agent", "game", "package"]

_TEMPLATES = {"agent": "agent.py", "game": "board_game.py"}
_templates = jinja2.Environment(
    loader=jinja2.PackageLoader(__package__ or ""),
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)
# For printable text, a JSON string is also one in Python and in TOML.
_templates.filters["quoted"] = lambda text: json.dumps(text, ensure_ascii=False)


class Started(NamedTuple):
    """What was written."""

    target: Path
    """The file or folder to give `arena check`."""
    files: Sequence[Path]


def new(
    kind: Starter,
    name: str,
    *,
    game: str | None = None,
    language: str = "python",
    folder: str | PathLike[str] = ".",
    plugins: Sequence[str | PathLike[str]] = (),
) -> Started:
    """Write an agent, a game, or a package with one of each. It never overwrites a file.

    An agent for a `game` that alpha-beta can search starts as an evaluation function.
    """
    if kind not in get_args(Starter):
        raise UsageError(f"can't write a new {kind!r}", hint=suggest(kind, get_args(Starter)))
    if game is not None and kind != "agent":
        raise UsageError("--game says what a new agent plays", hint="drop it")
    if language != "python" and kind != "agent":
        raise UsageError(f"a {kind} is written in Python", hint="drop --language")
    name = name.removesuffix(".py")
    catalog, module = Catalog(plugins), module_name(name, kind)
    _check_free(catalog, "agent" if kind == "agent" else "game", name)
    facts: dict[str, Any] = {
        "name": name,
        "module": module,
        "game_class": class_name(module, "Game"),
        "agent_class": class_name(module, "Agent"),
        "packaged": kind == "package",
    }
    if kind == "package":
        target, facts["agent"] = module, f"{module}_player"
        sources = {
            f"{module}/pyproject.toml": "pyproject.toml",
            f"{module}/{module}/__init__.py": "hooks.py",
            f"{module}/{module}/game.py": "game.py",
            f"{module}/{module}/agent.py": "player.py",
            f"{module}/tests/test_{module}.py": "test_game.py",
        }
    elif language != "python":
        target, (file, build, run) = module, LANGUAGES[language]
        facts |= _about(catalog, game) | {"build": build, "run": run}
        sources = {
            f"{module}/{PROGRAM_MANIFEST}": "programs/manifest.toml",
            f"{module}/{file}": f"programs/{file}",
        }
    else:
        target = f"{module}.py"
        facts |= _about(catalog, game) if kind == "agent" else {}
        template = "evaluation.py" if "search" in facts else _TEMPLATES[kind]
        sources = {target: template, f"test_{target}": f"test_{kind}.py"}
    texts = {
        Path(folder, path): _templates.get_template(f"{template}.jinja").render(facts)
        for path, template in sources.items()
    }
    _write(Path(folder, target), texts)
    return Started(Path(folder, target), list(texts))


def _check_free(catalog: Catalog, kind: Kind, name: str) -> None:
    try:
        check_name(name)
    except ArenaError as error:
        raise usage_error(error) from None
    infos = catalog.infos(kind)
    installed = [info.name for info in infos if not (info.source.is_drop_in or info.yields_name)]
    if name.lower() in map(str.lower, installed):
        raise UsageError(
            f"an installed {kind} is named {name!r}", hint=f"choose another, as 'my_{name}'"
        )


def _about(catalog: Catalog, text: str | None) -> dict[str, Any]:
    """What an agent's templates say of its game, and of the search to build on if there is one."""
    if text is None:
        return {"game": None, "plugins": []}
    spec = catalog.spec("game", text)
    game, source = prepared_game(spec, "referee"), spec.source
    plugins = [source.origin] if source.is_drop_in else []
    facts: dict[str, Any] = {"game": spec.text, "game_name": game.name, "plugins": plugins}
    with suppress(UsageError):
        search, start = catalog.experts("compare", game)[-1].load(), game.start()
        move = game.moves(start)[0]
        facts |= {
            "library": search.__module__.partition(".")[0],
            "search": search.__name__,
            "first_seat": game.to_move(start),
            "first_move": game.move_text(move),
            "board": game.board(game.play(start, move)),
            "cells": None,
        }
        if type(game).mobility is not Game.mobility:
            facts["cells"] = game.cells(game.play(start, move)).tolist()
    return facts


def _write(target: Path, texts: Mapping[Path, str]) -> None:
    """All the files or none."""
    written: list[Path] = []
    try:
        if taken := [path for path in (target, *texts) if path.exists() or path.is_symlink()]:
            raise UsageError(f"{taken[0]} exists, and is left as it is", hint="choose another name")
        for path, text in texts.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("x", encoding="utf-8") as file:
                written.append(path)
                file.write(text)
    except OSError as error:
        for path in written:
            path.unlink()
        raise ArenaError(
            f"can't write {target}: {error.strerror}", hint="name another --into"
        ) from None
