"""A tournament's plan. Flags, tournament files and Python code all produce a `Plan`."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, asdict, dataclass, field, fields
from typing import Any

from arena.api.agent import Agent
from arena.api.errors import UsageError, suggest
from arena.api.limits import Limits, check_number, limits_given, unwrap_numpy_scalars
from arena.discovery.interface import File, Interface
from arena.discovery.objects import AgentLike, GameLike, Plugins, paths_in
from arena.match.stats import MAX_COUNT, MAX_PLIES
from arena.process.isolation import LEVELS, Isolation
from arena.tournament.choices import (
    METHODS,
    MODELS,
    PAIRINGS,
    PERTURBATION,
    STEP_PAIRS,
    TUNING_PAIRS,
    Method,
    Model,
    PairingSystem,
)
from arena.tournament.ranges import Range

MAX_MATCHES = 2_000_000
MAX_OPENING_PLIES = 200
MAX_LABEL = 200
MAX_ELO = 400
MAX_LEAD = 10**18
MAX_RANGES = 200
MIN_RATE = 0.00001
ROLES = ("start", "tuned", "plus", "minus")
"""The labels under which a tuning's one agent plays."""


class DefaultRounds(int):
    """A plan's rounds where none were given, which a ladder tells from `rounds=1`."""


@dataclass(frozen=True)
class Entrant:
    """An agent with a display name, or with limits that overlay the tournament's."""

    agent: AgentLike
    _: KW_ONLY
    name: str | None = None
    limits: Limits = Limits()  # noqa: RUF009  (It is frozen.)
    rounds: int | None = None
    """In a ladder: it plays only so many of the rounds."""

    def __post_init__(self) -> None:
        unwrap_numpy_scalars(self)
        _check_label(self.name)
        check_number("rounds", self.rounds, 1, MAX_MATCHES)


@dataclass(frozen=True)
class Sprt:
    """A sequential test of whether the first entrant leads the second by `elo0` or by `elo1`."""

    elo0: float = 0.0
    elo1: float = 10.0
    _: KW_ONLY
    alpha: float = 0.05
    """The chance of accepting `elo1` when `elo0` is true."""
    beta: float = 0.05
    """The chance of accepting `elo0` when `elo1` is true."""
    model: Model = "normalized"
    max_pairs: int = 20_000
    max_lead: float | None = None
    """The most that one entrant can earn over the other in a match of a game ranked by payoff.
    By default it is the width of the game's `payoff_range`."""

    def __post_init__(self) -> None:
        unwrap_numpy_scalars(self)
        for name in ("elo0", "elo1"):
            check_number(name, getattr(self, name), -MAX_ELO, MAX_ELO, whole=False)
        for name in ("alpha", "beta"):
            check_number(name, getattr(self, name), 0.000001, 0.4, whole=False)
        check_number("max_pairs", self.max_pairs, 1, MAX_MATCHES // 2)
        check_number("max_lead", self.max_lead, 0, MAX_LEAD, whole=False)
        if self.elo0 >= self.elo1:
            raise UsageError(
                f"elo1 ({self.elo1:g}) must be above elo0 ({self.elo0:g})", hint="raise it"
            )
        if self.model not in MODELS:
            raise UsageError(f"there is no model {self.model!r}", hint=suggest(self.model, MODELS))


@dataclass(frozen=True)
class Tune:
    """A search for the best values of the one entrant's options, and a test of the result."""

    params: Sequence[str]
    """A range for each option, as in `corner=0..50`."""
    pairs: int = TUNING_PAIRS
    _: KW_ONLY
    test_pairs: int | None = None
    """By default a quarter of `pairs`, but 100 at least, or `pairs` if that is less."""
    step_pairs: int = STEP_PAIRS
    """How many pairs are played at once, from the same values."""
    perturbation: float = PERTURBATION
    """How far each side is from the values by the end, as a share of each range."""
    rate: float | None = None
    """How far a win moves the values by the end, as a share of the perturbation."""
    start: Sequence[float] = ()
    """Where the search begins in each range. By default at the agent's own values."""

    def __post_init__(self) -> None:
        unwrap_numpy_scalars(self)
        if isinstance(self.params, str) or not 0 < len(self.params) <= MAX_RANGES:
            raise UsageError(f'params is a list of 1 to {MAX_RANGES} ranges, like ["corner=0..50"]')
        for name in ("pairs", "test_pairs", "step_pairs"):
            check_number(name, getattr(self, name), 1, MAX_MATCHES // 4)
        check_number("perturbation", self.perturbation, 0.0001, 0.5, whole=False)
        check_number("rate", self.rate, MIN_RATE, 1, whole=False)
        ranges = self.ranges
        if len(self.start) not in (0, len(ranges)):
            raise UsageError("start has one value for each of params", hint="mend it, or drop it")
        for each, value in zip(ranges, self.start, strict=False):
            if not each.low <= value <= each.high:
                raise UsageError(f"the start {value:g} is outside {each}", hint="drop start")
        if self.test_pairs is None:
            object.__setattr__(self, "test_pairs", min(self.pairs, max(100, self.pairs // 4)))

    @property
    def ranges(self) -> list[Range]:
        return list(map(Range.read, self.params))

    @property
    def rounds(self) -> int:
        return self.pairs + (self.test_pairs or 0)


@dataclass(frozen=True)
class Plan:
    """A tournament. Each field is the flag of `arena run` with that name.

    The game and each agent may be a name, a class or an instance, and an agent a function too.
    """

    game: GameLike
    agents: Sequence[AgentLike | Entrant] = ()
    _: KW_ONLY
    rounds: int = DefaultRounds(1)
    seed: int | None = None
    name: str | None = None
    limits: Limits = Limits()  # noqa: RUF009
    opening_plies: int | None = None
    openings: Sequence[str] = ()
    """Positions or lists of moves, one a round, in place of random openings."""
    openings_file: str | os.PathLike[str] | None = None
    """A file of such openings, or of game records, as `--openings` takes."""
    max_plies: int | None = None
    isolation: Isolation = "process"
    pairing: PairingSystem | None = None
    """Who meets whom. By default `round-robin`."""
    seeded_by: int | str | None = None
    """The tournament whose standings seed a knockout. By default the order of `agents` does."""
    ladder: bool = False
    """Whether to continue the ladder called `name`, and play only what its entrants lack.
    It enters every agent under `plugins`."""
    withdraw: Sequence[str] = ()
    """The entrants that leave the ladder."""
    method: Method | None = None
    """How the standings rank the entrants. By default `elo`."""
    adjudicate_win: float | None = None
    """End a match when one agent's value is at least this, and the other's at most minus this."""
    win_moves: int | None = None
    """For how many moves of each agent in a row that must hold."""
    adjudicate_draw: float | None = None
    """Draw a match when both agents' values are no further than this from 0."""
    draw_moves: int | None = None
    draw_after: int | None = None
    """The plies at the start of a match that don't count towards a draw."""
    gauntlet: AgentLike | Sequence[AgentLike] | None = None
    """A reference entrant, or several. Only the groups that hold one are played."""
    sample: int | None = None
    fixed_order: bool = False
    """Whether three or more seats keep one order round the table, in every round."""
    plugins: Plugins = ()
    library: Sequence[File] = ()
    """Folders that every drop-in may import from."""
    adapter: File | None = None
    """A file whose `adapt(submission)` makes an agent of each submission."""
    forbid: Sequence[str] = ()
    """Modules that no submission may import."""
    exempt: Sequence[File] = ()
    """The drop-ins that are the course's own, which `adapter` and `forbid` leave alone."""
    common_seeds: bool = False
    """Whether agents' generators depend on the round and the seat, and not on the match.
    In a gauntlet, every entrant then meets the same luck in a reference."""
    all: bool = False
    sprt: Sprt | None = None
    """Stop when this test decides. Its `max_pairs` takes the place of `rounds`."""
    tune: Tune | None = None
    """Tune the one entrant's options. Its pairs take the place of `rounds`."""
    directory: str | os.PathLike[str] | None = field(default=None, compare=False)
    """Where a relative path in an option is looked for, before the working folder."""

    def __post_init__(self) -> None:
        unwrap_numpy_scalars(self)
        check_number("rounds", self.rounds, 1, MAX_MATCHES)
        check_number("opening_plies", self.opening_plies, 0, MAX_OPENING_PLIES)
        check_number("max_plies", self.max_plies, 1, MAX_PLIES)
        check_number("sample", self.sample, 1, MAX_MATCHES)
        _check_label(self.name)
        if sum(map(bool, (self.openings, self.openings_file, self.opening_plies))) > 1:
            raise UsageError(
                "--openings and --opening-plies both choose the openings", hint="drop one"
            )
        self._check_types()
        if self.name and self.name.isdecimal():
            raise UsageError(f"the name {self.name} would read as an id", hint="add a letter")
        if self.seed is not None and not (isinstance(self.seed, int) and abs(self.seed) < 2**512):
            raise UsageError("the seed must be a whole number of at most 512 bits")
        if self.isolation not in LEVELS:
            way_out = suggest(str(self.isolation), LEVELS)
            raise UsageError(f"there is no isolation {self.isolation!r}", hint=way_out)
        self._check_format()
        self._check_adjudication()
        references = references_in(self.gauntlet)
        if len(references) < 2:
            object.__setattr__(self, "gauntlet", references[0] if references else None)
        else:
            object.__setattr__(self, "gauntlet", references)
        if self.sprt:
            if len(self.agents) != 2 or self.all or self.gauntlet or self.sample:
                raise UsageError(
                    "a sequential test has two entrants", hint="name the new and the old"
                )
            object.__setattr__(self, "rounds", self.sprt.max_pairs)
        if self.tune:
            has_roles = tuple(each.name for each in self.entrants) == ROLES
            if not (len(self.agents) == 1 or has_roles) or self.all or self.gauntlet or self.method:
                raise UsageError("a tuning has one entrant, and no standings", hint="name only it")
            object.__setattr__(self, "rounds", self.tune.rounds)

    @property
    def entrants(self) -> list[Entrant]:
        return [each if isinstance(each, Entrant) else Entrant(each) for each in self.agents]

    @property
    def interface(self) -> Interface:
        return Interface.checked(self.library, self.adapter, self.forbid, self.exempt)

    def _check_types(self) -> None:
        if isinstance(self.openings, str | os.PathLike):
            raise UsageError("openings is a list", hint="name a book with openings_file")
        for name in ("agents", "openings", "plugins", "withdraw", "library", "forbid", "exempt"):
            if isinstance(given := getattr(self, name), str) or not isinstance(given, Iterable):
                raise UsageError(f"{name} is a list", hint="write it as [first, second]")
        if not isinstance(self.limits, Limits):
            raise UsageError("limits takes an arena.Limits, as in limits=arena.Limits(nodes=1000)")
        if self.sprt and not isinstance(self.sprt, Sprt):
            raise UsageError("sprt takes an arena.Sprt, as in sprt=arena.Sprt(0, 10)")
        if self.tune and not isinstance(self.tune, Tune):
            raise UsageError('tune takes an arena.Tune, as in tune=arena.Tune(["corner=0..50"])')

    def _check_format(self) -> None:
        for name, choices in ("pairing", PAIRINGS), ("method", METHODS):
            if (word := getattr(self, name)) not in (None, *choices):
                way_out = suggest(str(word), choices)
                if word in ("ladder", "gauntlet", "sample"):
                    way_out = f"{word} is a setting of its own"
                raise UsageError(f"there is no {name} {word!r}", hint=way_out)
        is_paired = self.pairing not in (None, "round-robin")
        chosen = {f"--pairing {self.pairing}": is_paired, "a ladder": self.ladder}
        chosen |= {"a sequential test": self.sprt is not None, "--sample": bool(self.sample)}
        chosen["a tuning"] = self.tune is not None
        names = [name for name, is_chosen in chosen.items() if is_chosen]
        if is_paired and self.gauntlet:
            names.append("--gauntlet")
        if len(names) > 1:
            raise UsageError(f"{names[0]} and {names[1]} both choose who meets", hint="drop one")
        if self.sprt and self.method:
            raise UsageError("a sequential test gives a verdict", hint="drop --method")

    def _check_adjudication(self) -> None:
        for name in ("adjudicate_win", "adjudicate_draw"):
            check_number(name, getattr(self, name), 0, MAX_COUNT, whole=False)
        for name, least in ("win_moves", 1), ("draw_moves", 1), ("draw_after", 0):
            check_number(name, getattr(self, name), least, MAX_PLIES)
        if self.adjudicate_win is not None and self.adjudicate_win <= (self.adjudicate_draw or 0):
            floor = "0" if self.adjudicate_draw is None else "adjudicate-draw"
            raise UsageError(f"adjudicate-win must be above {floor}", hint="raise it")


def references_in(gauntlet: AgentLike | Sequence[AgentLike] | None) -> list[Any]:
    """A gauntlet's references as a list. They are all names once the plan is resolved."""
    is_list = isinstance(gauntlet, Sequence) and not isinstance(gauntlet, str)
    named: Any = gauntlet if is_list else [] if gauntlet is None else [gauntlet]
    if not all(isinstance(each, str | Agent) or callable(each) for each in named):
        raise UsageError("gauntlet takes an entrant's name, or a list of names")
    return list(named)


def to_json(plan: Plan) -> dict[str, Any]:
    return {each.name: getattr(plan, each.name) for each in fields(plan)} | {
        "agents": [
            {"agent": each.agent, "name": each.name, "limits": limits_given(each.limits)}
            | ({"rounds": each.rounds} if each.rounds else {})
            for each in plan.entrants
        ],
        "limits": limits_given(plan.limits),
        "openings": list(plan.openings),
        "withdraw": list(plan.withdraw),
        "sprt": plan.sprt and asdict(plan.sprt),
        "tune": plan.tune and asdict(plan.tune),
        "plugins": [os.fspath(path) for path in paths_in(plan.plugins)],
        "library": [os.fspath(path) for path in plan.library],
        "adapter": plan.adapter and os.fspath(plan.adapter),
        "forbid": list(plan.forbid),
        "exempt": [os.fspath(path) for path in plan.exempt],
        "directory": plan.directory and os.fspath(plan.directory),
    }


def from_json(stored: Mapping[str, Any]) -> Plan:
    agents = [Entrant(**each | {"limits": Limits(**each["limits"])}) for each in stored["agents"]]
    parts: dict[str, Any] = {"agents": agents, "limits": Limits(**stored["limits"])}
    parts |= {name: tuple(stored.get(name, ())) for name in ("library", "forbid", "exempt")}
    if stored.get("sprt"):
        parts["sprt"] = Sprt(**stored["sprt"])
    if stored.get("tune"):
        parts["tune"] = Tune(**stored["tune"])
    # The first release knew only one order of a table, and its plans don't say so.
    return Plan(**{"fixed_order": True, **stored, **parts})


def _check_label(label: str | None) -> None:
    if label is None:
        return
    letters = label.replace("\u200c", "").replace("\u200d", "")  # Persian and emoji need joiners.
    if not (letters.strip() and len(label) <= MAX_LABEL and letters.isprintable()):
        raise UsageError(
            f"{label!r:.60} can't be a name", hint=f"use 1 to {MAX_LABEL} printable characters"
        )
