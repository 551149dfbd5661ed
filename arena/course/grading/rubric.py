"""Reads a rubric. Each error names the file, the line, the cause and the way out."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from arena.api.errors import UsageError, suggest
from arena.api.limits import check_number
from arena.checks.search import ALGORITHMS
from arena.discovery.interface import Interface
from arena.tournament.config.document import Document, Location, key_name
from arena.tournament.config.hints import shown, type_hint
from arena.tournament.config.keys import File, Keys, Real, TournamentKeys, Whole, Word
from arena.tournament.config.settings import LIMITS, Settings
from arena.tournament.plan import MAX_MATCHES

ROUNDS = 10

_SETTINGS = (
    *("game", "name", "seed", "opening_plies", "openings", "max_plies", "isolation", "plugins"),
    *("library", "adapter", "forbid", *LIMITS),
)
_KINDS = {
    "no_forfeit": ((), ("opponent", "rounds", "partial")),
    "beats": (("opponent",), ("score", "rounds", "partial")),
    "solves": (("positions",), ("partial",)),
    "implements": (("algorithm",), ()),
}
"""Each kind's own keys: those that it needs, and those that it may have."""
_COLUMNS = ("student", "id", "late", "points", "max_points", "status")


class _CriterionKeys(Keys):
    kind: Word = "beats"
    points: Real = 20.0
    name: str = "strength"
    partial: bool = True
    opponent: str = "NAME"
    score: Real = 0.8
    rounds: Whole = ROUNDS
    positions: File = "wins.txt"
    algorithm: Word = "alphabeta"

    @classmethod
    def check_alone(cls, name: str, value: Any) -> None:
        if name == "points":
            check_number(name, value, 0, 10**6, whole=False)
        elif name == "score":
            check_number(name, value, 0.001, 1, whole=False)
        elif name == "rounds":
            check_number(name, value, 1, MAX_MATCHES)
        elif name == "kind" and key_name(value) not in _KINDS:
            raise UsageError(f"there is no kind {value!r:.60}", hint=suggest(value, _KINDS))
        elif name == "algorithm" and _one_word(value) not in ALGORITHMS:
            raise UsageError(f"there is no check of {value!r:.60}", hint=suggest(value, ALGORITHMS))


@dataclass(frozen=True)
class Criterion:
    kind: str
    points: float
    name: str = ""
    partial: bool = False
    opponent: str = ""
    score: float = 0.5
    rounds: int = ROUNDS
    positions: Path | None = None
    algorithm: Any = None


@dataclass(frozen=True)
class Rubric:
    name: str
    settings: Settings
    """The game, the limits and the rest, under the names of the flags."""
    criteria: tuple[Criterion, ...]

    @property
    def max_points(self) -> float:
        return round(sum(each.points for each in self.criteria), 2)

    @property
    def interface(self) -> Interface:
        """The rubric's own plugins are the course's."""
        given = {name: self.settings[name] for name in Interface._fields if name in self.settings}
        given["exempt"] = [*given.get("exempt", ()), *self.settings.get("plugins", ())]
        return Interface.checked(**given)


def read_rubric(path: Path, flags: Mapping[str, Any]) -> Rubric:
    """`flags` take the place of the file's settings."""
    examples = {name: TournamentKeys.examples()[name] for name in _SETTINGS}
    document = Document(path, examples | _CriterionKeys.examples() | {"criteria": []})
    table = {key_name(key): value for key, value in document.table.items()}
    listed = table.pop("criteria", None)
    if strays := [name for name in table if name not in examples]:
        name = strays[0]
        way_out = suggest(name, [*examples, "criteria"])
        raise document.error_at((name,), UsageError(f"there is no key {name!r:.60}", hint=way_out))
    if "game" not in table:
        raise UsageError(f"{path} names no game", hint='add a first line such as game = "NAME"')
    if not (listed and isinstance(listed, list) and all(isinstance(e, dict) for e in listed)):
        example = 'criteria = [{ kind = "no_forfeit", points = 20 }]'
        raise UsageError(f"{path} has no list of criteria", hint=f"write {example}")
    settings = _validated(TournamentKeys, table, (), document, path)
    criteria = [
        _criterion(_validated(_CriterionKeys, each, ("criteria", at), document, path), at, document)
        for at, each in enumerate(listed)
    ]
    settings = {"directory": path.parent.absolute()} | settings | dict(flags)
    name = settings.pop("name", path.stem)
    return Rubric(f"rubric-{name}" if name.isdecimal() else name, settings, _named(criteria))


def _validated(
    keys: type[Keys], table: Settings, place: Location, document: Document, path: Path
) -> Settings:
    try:
        return keys.model_validate(table, context=path.parent).given()
    except ValidationError as invalid:
        error = invalid.errors()[0]
    location, examples = (*place, name := str(error["loc"][0])), keys.examples()
    if error["type"] == "value_error":
        raise document.error_at(location, error["ctx"]["error"])
    if name not in examples:
        way_out = "move it to the top" if name in _SETTINGS else suggest(name, examples)
        raise document.error_at(
            location, UsageError(f"there is no key {name!r} here", hint=way_out)
        )
    value = document.value_at(location)
    way_out = type_hint(name, value, examples[name])
    raise document.error_at(
        location, UsageError(f"{name} can't be {shown(value):.60}", hint=way_out)
    )


def _criterion(given: Settings, place: int, document: Document) -> Criterion:
    kind = key_name(given.get("kind", ""))
    needed, optional = _KINDS.get(kind, ((), ()))
    for name in ("kind", "points", *needed):
        if name not in given:
            way_out = f"add {name} = {shown(_CriterionKeys.examples()[name])}"
            lack = UsageError(f"this criterion has no {name}", hint=way_out)
            raise document.error_at(("criteria", place), lack)
    if strays := sorted(given.keys() - {"kind", "points", "name", *needed, *optional}):
        refusal = UsageError(f"{kind} takes no {strays[0]}", hint="remove it")
        raise document.error_at(("criteria", place, strays[0]), refusal)
    if "algorithm" in given:
        given["algorithm"] = _one_word(given["algorithm"])
    defaults: Settings = {"partial": kind in ("beats", "solves")}
    given["kind"] = kind
    return Criterion(**defaults | given)


def _named(criteria: list[Criterion]) -> tuple[Criterion, ...]:
    """Each is named for its kind; where several share one, also for what tells them apart."""
    kinds, named = [each.kind for each in criteria], dict[str, Criterion]()
    for each in criteria:
        subject = each.opponent or each.algorithm or (each.positions and each.positions.stem)
        is_shared = kinds.count(each.kind) > 1 and subject
        name = stem = each.name or (f"{each.kind} {subject}" if is_shared else each.kind)
        while name in named or name in _COLUMNS:
            name = f"{stem} {len(named) + 1}" if name == stem else f"{name}'"
        named[name] = replace(each, name=name)
    return tuple(named.values())


def _one_word(text: str) -> str:
    return re.sub(r"[-_ ]", "", text)
