"""Reads a tournament file. Each error names the file, the line, the cause and the way out."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from arena.api.errors import UsageError, suggest, usage_error
from arena.tournament.config.blame import first_refused
from arena.tournament.config.document import Document, Location
from arena.tournament.config.hints import shown, type_hint
from arena.tournament.config.keys import TABLES, TournamentKeys
from arena.tournament.config.settings import Settings, plan_of
from arena.tournament.plan import Plan

_WORDS_FOR_AGENTS = ("players", "entrants", "engines", "bots")
_REPLACES = {"openings": "opening_plies", "opening_plies": "openings", "agents": "directory"}
"""A flag, and the file's key that it contradicts."""
_MISSPELLING = 0.75  # A key that is less like a known one is taken for an agent's option.


def read_plan(path: str | os.PathLike[str]) -> Plan:
    """Read the plan in a tournament file.

    The keys `jobs`, `db`, `cluster` and `format` are checked, but are no part of a plan.

    :param path: a TOML file. Relative paths in it start at its folder.
    :returns: the plan. Its game and agents are looked up only when it is run.
    :raises UsageError: if the file can't be read, is not TOML, or has a wrong key or value.
    """
    with TournamentFile(Path(path)).overridden({}) as settings:
        return plan_of(settings)


class TournamentFile:
    """A tournament file whose keys and values have been checked."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._document = Document(path, TournamentKeys.examples())
        try:
            keys = TournamentKeys.model_validate(self._document.table, context=path.parent)
        except ValidationError as invalid:
            explained = dict(map(self._explained, invalid.errors()))
            first = next(each for each in self._document.written if each in explained)
            raise self._document.error_at(first, explained[first]) from None
        self._settings = {"directory": path.parent.absolute()} | keys.given()

    @contextmanager
    def overridden(self, flags: Mapping[str, Any]) -> Iterator[Settings]:
        """The settings, with flags in place of those that they repeat or contradict.

        If the block refuses them for something that the file says, the error gains its line.
        """
        plan_of({"game": "", **flags})  # A bad flag is not the file's fault.
        replaced = {_REPLACES.get(name) for name in flags}
        kept = {name: value for name, value in self._settings.items() if name not in replaced}
        settings = kept | dict(flags)
        try:
            yield settings
        except UsageError as refusal:
            if refused := first_refused(settings):
                location, error = refused
                if location[0] in flags:
                    raise
                if error.problem in refusal.problem:
                    raise self._document.error_at(location, error) from None
            raise usage_error(refusal, f"{self._path}: ") from None

    def _explained(self, error: Mapping[str, Any]) -> tuple[Location, Exception]:
        """One of pydantic's errors, in the arena's words."""
        location = error["loc"]
        if location not in self._document.written:  # One path stands for a list of one.
            location = location[:-1]
        if error["type"] == "value_error":
            return location, error["ctx"]["error"]
        if isinstance(location[-1], int):  # For an item of the wrong type, show the whole list.
            location = location[:-1]
        *parents, name = location
        examples = (TABLES[parents[0]] if parents else TournamentKeys).examples()
        if name not in examples:
            return location, UsageError(
                f"there is no key {str(self._document.written[location][-1])[:60]!r} here",
                hint=_way_out_of_unknown(name, examples, is_entrants=parents[:1] == ["agents"]),
            )
        value = self._document.value_at(location)
        return location, UsageError(
            f"{name} can't be {shown(value):.60}", hint=type_hint(name, value, examples[name])
        )


def _way_out_of_unknown(name: str, known: Settings, *, is_entrants: bool) -> str:
    if name in TournamentKeys.model_fields:
        return "move it to the top"
    for table in ("sprt", "tune"):
        if name in TABLES[table].model_fields:
            return f"put it in a table [{table}]"
    if name in _WORDS_FOR_AGENTS and "agents" in known:
        return "did you mean 'agents'?"
    if is_entrants and not get_close_matches(name[:100], known, cutoff=_MISSPELLING):
        return 'write an option in the agent\'s own text, as agent = "NAME:KEY=VALUE"'
    return suggest(name, known)
