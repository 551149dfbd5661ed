"""Tournament files: a plan in TOML, under the names of the flags."""

import json
import os
import re
import tomllib
from bisect import bisect_left
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import tomlkit

from arena.api.errors import UsageError, suggest
from arena.api.limits import megabytes
from arena.discovery.catalog import Catalog
from arena.discovery.sources import find_sources
from arena.discovery.spec import build_game, build_trusted
from arena.executors.local import check_jobs
from arena.match.steps import reach
from arena.text.files import read_text
from arena.tournament.entrants import find_entrant
from arena.tournament.plan import Entrant, Plan, Sprt
from arena.tournament.positions import read_line
from arena.tournament.settings import (
    LIMITS,
    OUTPUT_FORMATS,
    Settings,
    limits_of,
    plan_of,
    settings_of,
)

Place = tuple[str | int, ...]
"""The keys and indices that lead to a value."""

# The type of each example is the type of its key.
_LIMITS: Settings = {"nodes": 10000, "depth": 4, "clock": "10+0.1", "memory": 1024}
_LIMITS |= {name: 0.5 for name in LIMITS if name not in _LIMITS}
_ENTRANT: Settings = {"agent": "NAME:KEY=VALUE", "name": "Ada", **_LIMITS}
_SPRT: Settings = settings_of(Plan("", ["", ""], sprt=Sprt()))["sprt"]
_TOURNAMENT: Settings = {
    "game": "NAME",
    "agents": ["NAME", "NAME:KEY=VALUE"],
    "rounds": 10,
    "seed": 42,
    "name": "cup",
    "opening_plies": 4,
    "openings": ["MOVE MOVE", "POSITION"],
    "max_plies": 400,
    "isolation": "process",
    "gauntlet": "NAME",
    "sample": 1000,
    "plugins": ["submissions"],
    "all": True,
    "sprt": _SPRT,
    **_LIMITS,
    "jobs": 4,
    "db": "arena.db",
    "cluster": "tcp://HOST:8786",
    "format": "table",
}
_RIVALS = {"openings": "opening_plies", "opening_plies": "openings"}
_PLACE_IN_MESSAGE = re.compile(r"(.*) \(at (?:line (\d+), column \d+|end of document)\)")
_UNQUOTED = re.compile(r"\s*([\w-]+)\s*[=:]\s*([^\s\"'\[{#=][^\"'#]*?)\s*(#.*)?")


def read_plan(path: str | os.PathLike[str]) -> Plan:
    """The plan in a tournament file. Where to play it, such as `jobs`, is for `run` to be told."""
    with Config(Path(path)).overridden({}) as settings:
        return plan_of(settings)


def config_text(plan: Plan) -> str:
    """A tournament file that gives this plan."""
    document = tomlkit.document()
    for name, value in settings_of(plan).items():
        if isinstance(value, list):
            items = tomlkit.array()
            items.extend(map(_inline, value))
            document[name] = items.multiline(len(value) > 1)
        elif name == "seed" and abs(value) >= 2**63:  # TOML's integers have 64 bits.
            document[name] = str(value)
        else:
            document[name] = value
    return document.as_string()


def _inline(item: str | Settings) -> Any:
    if isinstance(item, str):
        return item
    (table := tomlkit.inline_table()).update(item)
    return table


class Config:
    """A tournament file, read and checked. Each error names the line that it is on."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._lines = read_text(path).split("\n")
        self._spellings: dict[str | int, str] = {}
        self._settings = self._table((), self._parse(), _TOURNAMENT)

    @contextmanager
    def overridden(self, flags: Mapping[str, Any]) -> Iterator[Settings]:
        """The settings, with flags in place of those that they repeat or contradict.

        If they are refused for something that the file says, the error gains its line.
        """
        plan_of({"game": "", **flags})  # A bad flag is not the file's fault.
        displaced = {_RIVALS.get(name) for name in flags}
        settings = {name: v for name, v in self._settings.items() if name not in displaced}
        try:
            yield (settings := settings | dict(flags))
        except UsageError as refusal:
            tried: list[Place] = []
            try:
                tried.extend(_one_at_a_time(settings))
            except UsageError as error:
                key, *index = tried[-1]
                if key in flags:
                    raise refusal from None
                if str(error) in str(refusal):
                    raise self._error((self._spellings[key], *index), str(error)) from None
            raise UsageError(f"{self._path}: {refusal}") from None

    def _parse(self) -> Settings:
        try:
            return tomllib.loads("\n".join(self._lines))
        except tomllib.TOMLDecodeError as error:
            cause, line = _PLACE_IN_MESSAGE.findall(str(error))[0]
            number = int(line or len("\n".join(self._lines).rstrip().split("\n")))
            problem = f"{cause[0].lower()}{cause[1:]}; {_mend(self._lines[number - 1], cause)}"
            raise UsageError(f"{self._path}, line {number}: {problem}") from None
        except (RecursionError, ValueError):
            raise UsageError(f"{self._path} is nested too deeply, or has a huge number") from None

    def _table(self, place: Place, table: Mapping[str, Any], examples: Settings) -> Settings:
        settings: Settings = {}
        for written, value in table.items():
            name, here = re.sub(r"[-\s]", "_", written.strip().lower()), (*place, written)
            if name not in examples:
                is_misplaced = place and name in _TOURNAMENT
                way_out = "move it to the top" if is_misplaced else suggest(name, examples)
                raise self._error(here, f"there is no key {written[:60]!r} here; {way_out}")
            if name in settings:
                raise self._error(here, f"{name} is set twice; keep one")
            settings[name] = self._setting(here, name, value, examples[name])
            if not place:
                self._spellings[name] = written
        return settings

    def _setting(self, place: Place, name: str, value: Any, example: Any) -> Any:
        if name == "sprt" and isinstance(value, dict):
            terms = self._table(place, value, _SPRT)
            with self._at(place):
                return Sprt(**terms)
        if name == "agents" and isinstance(value, list):
            return [self._entrant((*place, index), each) for index, each in enumerate(value)]
        with self._at(place):
            if name == "openings" and isinstance(value, str):
                return self._beside(value)
            value = _typed(name, _in_usual_form(name, value), example)
            _check(name, value, is_entrants=len(place) > 1)
            if name == "plugins":
                return [self._beside(path) for path in value]
            return self._beside(value) if name == "db" else value

    def _entrant(self, place: Place, entry: Any) -> Entrant:
        if isinstance(entry, str):
            return Entrant(entry.strip())
        terms = self._table(place, entry, _ENTRANT) if isinstance(entry, dict) else {}
        if "agent" not in terms:
            forms = '"NAME", or { agent = "NAME", name = "Ada", nodes = 500 }'
            raise self._error(place, f"this entrant names no agent; write {forms}")
        return Entrant(terms["agent"], name=terms.get("name"), limits=limits_of(terms))

    def _beside(self, path: str) -> Path:
        if not (path.strip() and path.isprintable()):
            raise UsageError(
                f"{path[:100]!r} is no path", hint="write one with / between its folders"
            )
        return self._path.parent / os.path.expanduser(path.strip().replace("\\", "/"))  # noqa: PTH111

    @contextmanager
    def _at(self, place: Place) -> Iterator[None]:
        try:
            yield
        except ValueError as error:
            raise self._error(place, str(error)) from None

    def _error(self, place: Place, problem: str) -> UsageError:
        counts = range(len(self._lines) + 1)
        number = bisect_left(counts, True, key=lambda count: self._is_within(place, count))
        return UsageError(f"{self._path}, line {number}: {problem}")

    def _is_within(self, place: Place, count: int) -> bool:
        """Whether the first lines hold a value. The parser keeps no lines, so ask it of them."""
        for end in range(count, len(self._lines) + 1):
            for closing in ("", "\n]"):
                with suppress(tomllib.TOMLDecodeError):
                    return _holds(tomllib.loads("\n".join(self._lines[:end]) + closing), place)
        return True


def _one_at_a_time(settings: Mapping[str, Any]) -> Iterator[Place]:
    """Name each value that needs the plugins to be judged, and then judge it.

    Loading them is slow, so this is done only to trace a refusal.
    """
    paths = settings.get("plugins", ())
    yield ("plugins",)
    find_sources(paths)
    if "game" not in settings:
        return
    sandboxed = settings.get("isolation") == "sandbox"
    catalog = Catalog(paths, sandboxed=sandboxed, limits=limits_of(settings))
    yield ("game",)
    game = build_game(catalog.spec("game", settings["game"]))
    entrants = Plan("", settings.get("agents", ())).entrants
    for index, entrant in enumerate(entrants):
        yield "agents", index
        if not (spec := catalog.player(entrant.agent, game)).source.is_drop_in:
            build_trusted(spec)
    openings = settings.get("openings", ())
    for index, line in enumerate(() if isinstance(openings, Path) else openings):
        yield "openings", index
        if game.is_over(reach(game, read_line(game, line))[0]):
            raise UsageError(f"the opening {line[:100]!r} ends the game", hint="remove it")
    if "gauntlet" in settings:
        yield ("gauntlet",)
        find_entrant(entrants, settings["gauntlet"])


def _holds(value: Any, place: Place) -> bool:
    try:
        for step in place:
            value = value[step]
    except LookupError:
        return False
    return True


def _in_usual_form(name: str, value: Any) -> Any:
    """Some keys take a second form, as their flags do."""
    if name == "clock" and type(value) in (int, float):
        return str(value)
    if not isinstance(value, str):
        return value
    if name == "seed" and re.fullmatch(r"\s*-?\d{1,200}\s*", value):
        return int(value)
    if name == "memory":
        return megabytes(value)
    if name == "plugins":
        return [value]
    return value.lower() if name in ("isolation", "format", "model") else value


def _typed(name: str, value: Any, example: Any) -> Any:
    kind = type(example)
    if kind is list and isinstance(value, list) and all(isinstance(v, str) for v in value):
        return [each.strip() for each in value]
    if kind is int and isinstance(value, float) and value.is_integer():
        return int(value)
    if kind is not list and (type(value) is kind or (type(value), kind) == (int, float)):
        return value.strip() if kind is str else value
    raise UsageError(
        f"{name} can't be {_spelt(value):.60}", hint=f"write {_nearest(name, value, example)}"
    )


def _nearest(name: str, value: Any, example: Any) -> str:
    """The line that was probably meant, or else an example."""
    if isinstance(example, dict):
        return f"a table, as [{name}] and then {' = ..., '.join(example)} = ..."
    if isinstance(value, str) and isinstance(example, list):
        example = re.split(r",?\s+", value.strip())
    elif isinstance(value, str):
        with suppress(ValueError):
            meant = json.loads(value.lower()[:100])
            example = meant if type(meant) is type(example) else example
    elif isinstance(example, str) and not isinstance(value, list | dict):
        example = str(value)
    return f"{name} = {_spelt(example):.100}"


def _check(name: str, value: Any, *, is_entrants: bool) -> None:
    """Put one setting alone through its owner's checks, so that a refusal has a line."""
    if name == "jobs":
        check_jobs(value)
    elif name == "format" and value not in OUTPUT_FORMATS:
        raise UsageError(f"there is no format {value!r}", hint=suggest(value, OUTPUT_FORMATS))
    elif name == "openings" and not all(value):
        raise UsageError("an opening is empty", hint="remove it")
    elif name in _SPRT and not name.startswith("elo"):
        Sprt(**{name: value})
    elif name == "name" and is_entrants:
        Entrant("", name=value)
    else:
        plan_of({"game": ""} | {name: value})


def _spelt(value: Any) -> str:
    return json.dumps(value, default=str)


def _mend(line: str, cause: str) -> str:
    """The way out of a line that is not TOML."""
    if "overwrite" in cause or "twice" in cause:
        return "set each key once"
    if re.search("[\u2018\u2019\u201c\u201d]", line):
        return 'use straight quotes, "like these"'
    if "\\" in line:
        return "write / in a path, not \\"
    if parts := _UNQUOTED.fullmatch(line[:200]):
        name, value = parts[1].lower().replace("-", "_"), parts[2]
        example = _TOURNAMENT.get(name, "")
        return f"write {_nearest(name, value, value if isinstance(example, str) else example)}"
    return 'write key = value, with text in quotes and a list as ["a", "b"]'
