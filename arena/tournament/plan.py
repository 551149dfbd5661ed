"""What the user asks for. Flags, tournament files and Python all say it with these."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, fields
from typing import Any

from arena.errors import UsageError, suggest
from arena.isolation import LEVELS, Isolation
from arena.limits import Limits, check_number
from arena.match.figures import MAX_PLIES

MAX_MATCHES = 2_000_000
MAX_OPENING_PLIES = 200
MAX_LABEL = 200


@dataclass(frozen=True)
class Entrant:
    """An agent with a display name, or with limits that overlay the tournament's."""

    agent: str
    _: KW_ONLY
    name: str | None = None
    limits: Limits = Limits()  # noqa: RUF009  (It is frozen.)

    def __post_init__(self) -> None:
        _check_label(self.name)


@dataclass(frozen=True)
class Plan:
    """A tournament. Each field is the flag of `arena run` with that name."""

    game: str
    agents: Sequence[str | Entrant] = ()
    _: KW_ONLY
    rounds: int = 1
    seed: int | None = None
    name: str | None = None
    limits: Limits = Limits()  # noqa: RUF009
    opening_plies: int | None = None
    openings: Sequence[str] = ()
    """Positions or lists of moves, one a round, in place of random openings."""
    max_plies: int | None = None
    isolation: Isolation = "process"
    gauntlet: str | None = None
    sample: int | None = None
    plugins: Sequence[str | os.PathLike[str]] = ()
    all: bool = False

    def __post_init__(self) -> None:
        check_number("rounds", self.rounds, 1, MAX_MATCHES)
        check_number("opening_plies", self.opening_plies, 0, MAX_OPENING_PLIES)
        check_number("max_plies", self.max_plies, 1, MAX_PLIES)
        check_number("sample", self.sample, 1, MAX_MATCHES)
        _check_label(self.name)
        for field in ("agents", "openings", "plugins"):
            if isinstance(getattr(self, field), str | os.PathLike):
                raise UsageError(f"{field} is a list; put its one item in brackets")
        if self.name and self.name.isdecimal():
            raise UsageError(f"the name {self.name} would read as an id; add a letter")
        if self.seed is not None and not (isinstance(self.seed, int) and abs(self.seed) < 2**512):
            raise UsageError("the seed must be a whole number of at most 512 bits")
        if self.isolation not in LEVELS:
            way_out = suggest(str(self.isolation), LEVELS)
            raise UsageError(f"there is no isolation {self.isolation!r}; {way_out}")

    @property
    def entrants(self) -> list[Entrant]:
        return [Entrant(each) if isinstance(each, str) else each for each in self.agents]


def to_json(plan: Plan) -> dict[str, Any]:
    return {field.name: getattr(plan, field.name) for field in fields(plan)} | {
        "agents": [
            {"agent": each.agent, "name": each.name, "limits": each.limits.given()}
            for each in plan.entrants
        ],
        "limits": plan.limits.given(),
        "openings": list(plan.openings),
        "plugins": [os.fspath(path) for path in plan.plugins],
    }


def from_json(stored: Mapping[str, Any]) -> Plan:
    agents = [Entrant(**each | {"limits": Limits(**each["limits"])}) for each in stored["agents"]]
    parts: dict[str, Any] = {"agents": agents, "limits": Limits(**stored["limits"])}
    return Plan(**{**stored, **parts})


def _check_label(label: str | None) -> None:
    if label is not None and not (
        label.strip() and len(label) <= MAX_LABEL and label.isprintable()
    ):
        raise UsageError(
            f"{label!r:.60} can't be a name; use 1 to {MAX_LABEL} printable characters"
        )
