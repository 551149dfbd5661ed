"""The keys of the rows that `Database` returns. At run time each row is a plain dict."""

from typing import Any, Literal, NotRequired, TypedDict


class TournamentRow(TypedDict):
    id: int
    name: str | None
    game: str
    agents: int
    matches: int
    """How many matches are stored, of the `size` that were planned."""
    size: int
    status: Literal["finished", "unfinished"]
    started_at: str
    seed: str


class MatchRow(TypedDict):
    """The last five keys are there if the query names an agent, and describe that agent."""

    match: int
    tournament: int
    game: str
    started_at: str
    agents: list[str]
    payoffs: list[float | None]
    winner: str | None
    ending: str
    """How the match ended, such as `played` or `error`."""
    plies: int
    agent: NotRequired[str]
    version: NotRequired[str]
    seat: NotRequired[int]
    outcome: NotRequired[str | None]
    forfeit: NotRequired[str | None]


class MoveRow(TypedDict):
    """A chance move has no agent and no seat. A statistic that was not reported is None."""

    match: int
    agent: str | None
    ply: int
    seat: int | None
    move: str
    seconds: float | None
    nodes: int | None
    leaves: int | None
    cutoffs: int | None
    depth: int | None
    value: float | None
    pv: str | None
    ends_in: int | None
    table_hits: int | None
    quiescence_nodes: int | None
    selective_depth: int | None
    extra: dict[str, Any] | None
    cpu_seconds: float | None


class StandingRow(TypedDict):
    """Each `_low` and `_high` pair is a 95% interval. With no match played, estimates are None."""

    rank: int | None
    agent: str
    plugin: str
    matches: int
    wins: int
    draws: int
    losses: int
    forfeits: int
    repeats: int
    """How many of its matches repeat an earlier one, move for move."""
    mean_payoff: float | None
    payoff_low: float | None
    payoff_high: float | None
    elo: float | None
    elo_low: float | None
    elo_high: float | None
    los: float | None
    """The likelihood of superiority over the next agent in the group."""
    caveat: str | None
    """A sentence on what the group's intervals leave out."""
    cycle: list[str] | None
    """Agents that each beat the next, the last beating the first, starting with this one."""
    group: int | None
    version: str
    budget: str
    game: str
    rules_version: int
    ranked_by: Literal["elo", "mean_payoff", "nash_rating"]
    first_move_elo: float | None
    first_move_low: float | None
    first_move_high: float | None
    nash_rating: NotRequired[float | None]
    """By Nash averaging: its mean lead over the equilibrium's mixture, which is at best 0."""
    nash_weight: NotRequired[float | None]
    """Its share of that mixture."""
    nash_unmet: NotRequired[int | None]
    """How many agents it never met, so that its leads over them are predicted."""
    movement: NotRequired[int | None]
    """In a ladder: the places that it has gained since the ladder last changed."""
    change: NotRequired[Literal["new", "changed"] | None]
    """In a ladder: whether it entered then, or entered a new version."""
    seed: NotRequired[int]
    """In a knockout: its seed, from 1."""
    reached: NotRequired[str]
    """In a knockout: the name of the last stage that it was in, or `winner`."""


class TieRow(TypedDict):
    """A tie of a knockout. Each list has its two sides, with None for a bye or an unknown side."""

    stage: int
    name: str
    """The stage's name, such as `final` or `last 16`."""
    agents: list[str | None]
    seeds: list[int | None]
    points: list[float | None]
    """A win is a point and a draw half. In a game ranked by payoff, the total payoff."""
    matches: int
    winner: str | None
    decided_by: Literal["bye", "points", "extra pairs", "seed"] | None


class SprtRow(TypedDict):
    tournament: int
    new: str
    old: str
    verdict: str | None
    reason: str | None
    """Why the verdict is `inconclusive`."""
    llr: float
    """The log-likelihood ratio. The test ends when it passes `lower` or `upper`."""
    lower: float
    upper: float
    pairs: int
    repeats: int
    pentanomial: list[int] | None
    """How many pairs the new agent scored 0, 0.5, 1, 1.5 and 2 in."""
    elo: float | None
    elo_low: float | None
    elo_high: float | None
    nelo: float | None
    """Normalized Elo."""
    nelo_low: float | None
    nelo_high: float | None
    los: float | None
    model: Literal["normalized", "logistic"]
    elo0: float
    elo1: float
    alpha: float
    beta: float
    max_pairs: int
    max_lead: float | None


class CrosstableRow(TypedDict):
    """A win is a match in which `agent` finished ahead of `opponent`."""

    agent: str
    opponent: str
    matches: int
    wins: int
    draws: int
    losses: int
    mean_payoff: float


class StatsRow(TypedDict):
    """`nodes`, `depth` and `seconds` are means for one move."""

    agent: str
    phase: NotRequired[Literal["opening", "middle", "end"]]
    moves: int
    nodes: float | None
    depth: float | None
    seconds: float
    nodes_per_second: float | None
    cutoff_rate: float | None
    branching_factor: float | None
    reviewed: int
    blunder_rate: float | None
