"""The keys of a tournament file, each declared once: its name, its type and an example.

The example stands where a default would, and is shown only in messages. A key that a file leaves
out stays out of the settings, and takes its default from `Plan`, `Limits` or `Sprt`.
"""

import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    ValidationInfo,
    WrapValidator,
    field_validator,
    model_validator,
)

from arena.api.errors import UsageError, suggest
from arena.api.limits import megabytes
from arena.executors.local import check_jobs
from arena.tournament.choices import OUTPUT_FORMATS
from arena.tournament.config.document import key_name
from arena.tournament.config.settings import LIMITS, Settings, limits_of, plan_of
from arena.tournament.plan import Entrant, Sprt, Tune

Validate = Callable[[Any], Any]


def _also(kind: type, convert: Validate) -> BeforeValidator:
    """Accept a second type, as the key's flag does."""
    return BeforeValidator(lambda value: convert(value) if type(value) is kind else value)


def _whole(number: float) -> float:
    return int(number) if number.is_integer() else number


def _digits(text: str) -> int | str:
    return int(text) if re.fullmatch(r"\s*-?\d{1,200}\s*", text) else text


def _hyphenated(word: str) -> str:
    return key_name(word).replace("_", "-")


def _as_written(value: Any, validate: Validate) -> Any:
    """A whole number of seconds stays an integer, as it is stored and printed."""
    validate(value)
    return value


def _beside_file(path: str, info: ValidationInfo) -> Path:
    """A relative path starts at the tournament file's folder, which is the context."""
    if not (path.strip() and path.isprintable()):
        raise UsageError(f"{path[:100]!r} is no path", hint="write one with / between its folders")
    return Path(str(info.context), os.path.expanduser(path.strip().replace("\\", "/")))  # noqa: PTH111


def _file_or_lines(value: Any, validate: Validate, info: ValidationInfo) -> Any:
    if isinstance(value, str):
        return _beside_file(value, info)
    if not all(lines := validate(value)):
        raise UsageError("an opening is empty", hint="remove it")
    return lines


def _output_format(word: str) -> str:
    if word not in OUTPUT_FORMATS:
        raise UsageError(f"there is no format {word!r}", hint=suggest(word, OUTPUT_FORMATS))
    return word


def _jobs(jobs: int) -> int:
    check_jobs(jobs)
    return jobs


def _entrant(entry: Any, validate: Validate) -> Entrant:
    if isinstance(entry, str):
        return Entrant(entry.strip())
    given = validate(entry).given() if isinstance(entry, dict) else {}
    if "agent" not in given:
        forms = '"NAME", or { agent = "NAME", name = "Ada", nodes = 500 }'
        raise UsageError("this entrant names no agent", hint=f"write {forms}")
    name, rounds = given.get("name"), given.get("rounds")
    return Entrant(given["agent"], name=name, limits=limits_of(given), rounds=rounds)


Whole = Annotated[int, _also(float, _whole)]
Real = Annotated[float, WrapValidator(_as_written)]
Word = Annotated[str, AfterValidator(str.lower)]
File = Annotated[str, AfterValidator(_beside_file)]
_ONE_AS_A_LIST = _also(str, lambda text: [text])
Texts = Annotated[list[str], _ONE_AS_A_LIST]
Files = Annotated[list[File], _ONE_AS_A_LIST]


class Keys(BaseModel):
    """A TOML table. Its keys may be written in any case, and with hyphens."""

    model_config = ConfigDict(strict=True, extra="forbid", str_strip_whitespace=True)

    def given(self) -> Settings:
        """The keys that the file sets, with their values."""
        return {name: value for name, value in self if name in self.model_fields_set}

    @classmethod
    def examples(cls) -> Settings:
        """Each key's example, with the limits last."""
        names = sorted(cls.model_fields, key=lambda name: name in LIMITS)
        return {name: cls.model_fields[name].default for name in names}

    @classmethod
    def check_alone(cls, name: str, value: Any) -> None:
        """Put one value through the checks of the class that takes it, to give a refusal a line."""
        plan_of({"game": "", name: value})

    @model_validator(mode="before")
    @classmethod
    def _respell(cls, table: Any) -> Any:
        if not isinstance(table, dict):
            return table
        return {key_name(key): value for key, value in table.items()}

    @field_validator("*")
    @classmethod
    def _check(cls, value: Any, info: ValidationInfo) -> Any:
        cls.check_alone(str(info.field_name), value)
        return value


class LimitKeys(Keys):
    nodes: Whole = 10000
    depth: Whole = 4
    move_time: Real = 0.5
    cpu_time: Real = 0.5
    clock: Annotated[str, _also(int, str), _also(float, str)] = "10+0.1"
    memory: Annotated[Whole, _also(str, megabytes)] = 1024
    margin: Real = 0.5
    watchdog: Real = 0.5
    startup_time: Real = 0.5


class EntrantKeys(LimitKeys):
    agent: str = "NAME:KEY=VALUE"
    name: str = "Ada"
    rounds: Whole = 2

    @classmethod
    def check_alone(cls, name: str, value: Any) -> None:
        if name == "name":
            Entrant("", name=value)
        else:
            super().check_alone(name, value)


class SprtKeys(Keys):
    elo0: Real = 0.0
    elo1: Real = 10.0
    alpha: Real = 0.05
    beta: Real = 0.05
    model: Word = "normalized"
    max_pairs: Whole = 20000
    max_lead: Real = 100.0

    @classmethod
    def check_alone(cls, name: str, value: Any) -> None:
        if name not in ("elo0", "elo1"):  # Each is valid only beside the other.
            Sprt(**{name: value})


class TuneKeys(Keys):
    params: Texts = ["NAME=0..10"]
    pairs: Whole = 1000
    test_pairs: Whole = 250
    step_pairs: Whole = 8
    perturbation: Real = 0.15
    rate: Real = 0.02
    start: list[Real] = [5.0]

    @classmethod
    def check_alone(cls, name: str, value: Any) -> None:
        if name != "start":  # It is valid only beside its ranges.
            Tune(**{"params": cls().params, name: value})


def _tune(keys: TuneKeys) -> Tune:
    return Tune(**{"params": [], **keys.given()})


class TournamentKeys(LimitKeys):
    game: str = "NAME"
    agents: list[Annotated[EntrantKeys, WrapValidator(_entrant)]] = ["NAME", "NAME:KEY=VALUE"]  # type: ignore[list-item]
    rounds: Whole = 10
    seed: Annotated[Whole, _also(str, _digits)] = 42
    name: str = "cup"
    opening_plies: Whole = 4
    openings: Annotated[list[str], WrapValidator(_file_or_lines)] = ["MOVE MOVE", "POSITION"]
    max_plies: Whole = 400
    isolation: Word = "process"
    pairing: Annotated[Word, AfterValidator(_hyphenated)] = "swiss"
    seeded_by: Annotated[str, _also(int, str)] = "league"
    ladder: bool = True
    withdraw: Texts = ["NAME"]
    method: Word = "nash"
    adjudicate_win: Real = 0.6
    win_moves: Whole = 3
    adjudicate_draw: Real = 0.02
    draw_moves: Whole = 8
    draw_after: Whole = 80
    gauntlet: Texts = ["NAME"]
    sample: Whole = 1000
    fixed_order: bool = True
    plugins: Files = ["submissions"]
    library: Files = ["library"]
    adapter: File = "adapter.py"
    forbid: Texts = ["MODULE"]
    exempt: Files = ["staff"]
    common_seeds: bool = True
    directory: File = "."
    all: bool = True
    sprt: Annotated[SprtKeys, AfterValidator(lambda keys: Sprt(**keys.given()))] = SprtKeys()
    tune: Annotated[TuneKeys, AfterValidator(_tune)] = TuneKeys()
    jobs: Annotated[Whole, AfterValidator(_jobs)] = 4
    db: File = "arena.db"
    cluster: str = "tcp://HOST:8786"
    format: Annotated[Word, AfterValidator(_output_format)] = "table"

    @classmethod
    def check_alone(cls, name: str, value: Any) -> None:
        if name not in ("sprt", "tune"):  # Each is valid only beside its agents.
            super().check_alone(name, value)


TABLES: dict[str | int, type[Keys]] = {"agents": EntrantKeys, "sprt": SprtKeys, "tune": TuneKeys}
"""The keys that hold tables of their own."""
