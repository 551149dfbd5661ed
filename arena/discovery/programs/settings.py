"""Reads a program's manifest, and makes of it the class of an agent."""

import inspect
import keyword
import re
import tomllib
from pathlib import Path
from typing import Any, NamedTuple

from arena.api.errors import ArenaError, suggest
from arena.discovery.options import can_be_written
from arena.discovery.sources import PROGRAM_MANIFEST, Source, manifests_in
from arena.programs.agent import Program
from arena.text.files import read_text

_EXAMPLES = {
    "name": 'name = "mine"',
    "build": 'build = "cc -O2 -o bot bot.c"',
    "run": 'run = "./bot"',
    "games": 'games = ["connect4"]',
    "options": "a table [options] of numbers, texts, truths and lists of numbers",
}
_OPTION_NAME = re.compile(r"(?!self$|command$)[A-Za-z]\w*", re.ASCII)


class Settings(NamedTuple):
    name: str
    run: str
    build: str = ""
    games: tuple[str, ...] = ()
    options: tuple[tuple[str, Any], ...] = ()


def read_settings(source: Source) -> Settings:
    if len(found := manifests_in(source.path)) > 1:
        raise ArenaError(
            f"it holds both {found[0]} and {found[1]}", hint="give each program a submission"
        )
    try:
        given = tomllib.loads(read_text(source.path / source.manifest))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise ArenaError(f"can't read {PROGRAM_MANIFEST}: {error}") from None
    for key, value in (given | {"run": given.get("run")}).items():
        if key not in _EXAMPLES:
            raise ArenaError(f"{PROGRAM_MANIFEST} has no key {key!r}", hint=suggest(key, _EXAMPLES))
        if not _fits(key, value):
            problem = "is missing" if value is None else f"can't be {value!r:.60}"
            raise ArenaError(
                f"{key} in {PROGRAM_MANIFEST} {problem}", hint=f"write {_EXAMPLES[key]}"
            )
    games, options = tuple(given.get("games", ())), tuple(given.get("options", {}).items())
    name = given.get("name", source.path.name)
    return Settings(name, given["run"], given.get("build", ""), games, options)


def _fits(key: str, value: Any) -> bool:
    if key == "games":
        return isinstance(value, list) and all(isinstance(each, str) for each in value)
    if key == "options":
        return isinstance(value, dict) and all(
            _OPTION_NAME.fullmatch(name) and not keyword.iskeyword(name) and can_be_written(each)
            for name, each in value.items()
        )
    return isinstance(value, str) and "\0" not in value


def agent_class(source: Source) -> type[Program]:
    """The manifest's options are its constructor's parameters."""
    settings = read_settings(source)

    def construct(self: Program, **options: Any) -> None:
        Program.__init__(self, settings.run, **dict(settings.options) | options)

    parameters = [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default)
        for name, default in settings.options
    ]
    itself = inspect.Parameter("self", inspect.Parameter.POSITIONAL_ONLY)
    vars(construct)["__signature__"] = inspect.Signature([itself, *parameters])
    members = {
        "__init__": construct,
        "__doc__": f"A program, run as: {settings.run}",
        "name": settings.name,
        "games": settings.games,
        "_folder": source.build_folder / Path(source.manifest).parent,
    }
    return type("SubmittedProgram", (Program,), members)
