"""The standings: each version's record, rating and rank, among those that it can be compared to."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from arena.api.errors import UsageError, suggest
from arena.ratings import elo
from arena.ratings.cycles import find_cycles
from arena.ratings.field import Field, Version
from arena.ratings.payoffs import mean_payoffs
from arena.ratings.results import ENOUGH, Flags, Floats, distinct, groups_that_met, totals
from arena_db.queries.scores import OUTCOMES
from arena_db.records import Row

_ELO = "elo", "elo_low", "elo_high"
_PAYOFF = "payoff_low", "payoff_high"
_ADVANTAGE = "first_move_elo", "first_move_low", "first_move_high"
_NASH = "nash_rating", "nash_weight", "nash_unmet"
_DIGITS = 6  # Ratings that agree to so many places are a tie.


def standings(
    fields: Sequence[Field], anchor: str | None = None, *, by_nash: bool = False
) -> list[Row]:
    """Group after group, each best first, and last the entrants that have not played."""
    versions = [version for field in fields for version in field.versions]
    if anchor is not None and not any(any(_fit(anchor, version)) for version in versions):
        way_out = suggest(anchor, (version.agent for version in versions))
        raise UsageError(f"the anchor {anchor!r} is not among the entrants", hint=way_out)
    rows: list[Row] = []
    idle: list[Row] = []
    groups = 0
    for field in fields:
        records = _records(field)
        if by_nash:
            if field.results.agents.shape[1] == 1:
                raise UsageError(f"Nash averaging needs opponents, and {field.game} has one seat")
            records = [row | dict.fromkeys(_NASH) | {"ranked_by": _NASH[0]} for row in records]
        for group in _ranked_groups(field, records, anchor, by_nash):
            groups += 1
            rows += [row | {"group": groups} for row in group]
        active = {row["agent"] for row in records if row["matches"]}
        idle += {row["agent"]: row for row in records if row["agent"] not in active}.values()
    return rows + idle


def _records(field: Field) -> list[Row]:
    """A row for each version, with all that needs only counting."""
    results = field.results

    def total(values: Floats | Flags) -> Floats:
        by_seat = values * np.ones(results.agents.shape)
        return totals(results.agents, by_seat, len(field.versions))

    wins, draws, losses = (total(field.outcomes == index) for index in range(len(OUTCOMES)))
    forfeits, repeats = total(field.forfeits), total(results.repeats[:, None])
    matches, payoffs = wins + draws + losses, total(results.payoffs)
    return [
        {
            "rank": None,
            "agent": version.agent,
            "plugin": version.plugin,
            "matches": int(matches[each]),
            "wins": int(wins[each]),
            "draws": int(draws[each]),
            "losses": int(losses[each]),
            "forfeits": int(forfeits[each]),
            "repeats": int(repeats[each]),
            "mean_payoff": float(payoffs[each] / matches[each]) if matches[each] else None,
            **dict.fromkeys((*_PAYOFF, *_ELO, "los", "caveat", "cycle", "group")),
            "version": version.fingerprint,
            "budget": version.budget,
            "game": field.game,
            "rules_version": field.rules_version,
            "ranked_by": "mean_payoff" if field.ranked_by_payoff else "elo",
            **dict.fromkeys(_ADVANTAGE),
        }
        for each, version in enumerate(field.versions)
    ]


def _ranked_groups(
    field: Field, rows: list[Row], anchor: str | None, by_nash: bool
) -> Iterator[list[Row]]:
    """Fill in the rows' estimates, and give them out by group, the latest group first."""
    results = field.results
    if not len(results.agents):
        return
    groups = groups_that_met(results, len(rows))
    if has_opponents := results.agents.shape[1] > 1:
        ratings = elo.fit(results, groups, is_adaptive=field.is_adaptive)
        for cycle in find_cycles(results, len(rows)):
            for start, each in enumerate(cycle):
                rows[each]["cycle"] = [rows[a]["agent"] for a in cycle[start:] + cycle[:start]]
    if field.ranked_by_payoff:
        means = mean_payoffs(results)

    for group in dict.fromkeys(groups[results.agents[::-1, 0]].tolist()):
        members = np.flatnonzero(groups == group).tolist()
        zero = _anchor_among(members, field.versions, anchor)
        caveat = _caveat(field, groups[results.agents[:, 0]] == group)
        for each in members:
            rows[each]["caveat"] = caveat
            if has_opponents:
                rows[each].update(zip(_ELO, ratings.rating(each, zero), strict=True))
                rows[each].update(zip(_ADVANTAGE, ratings.advantage(), strict=True))
            if field.ranked_by_payoff:
                rows[each].update(zip(_PAYOFF, means[each].interval(), strict=True))
        if by_nash:
            _add_nash(field, members, rows)
        members = _ranked(members, rows)
        for each, below in () if by_nash else pairwise(members):
            rows[each]["los"] = (
                means[each].superiority(means[below])
                if field.ranked_by_payoff
                else ratings.superiority(each, below)
            )
        yield [rows[each] for each in members]


def _ranked(members: Sequence[int], rows: Sequence[Row]) -> list[int]:
    """A group's members, best first. Their rows get their ranks, and equals share one."""
    merits = {each: round(rows[each][rows[each]["ranked_by"]], _DIGITS) for each in members}
    ordered = sorted(members, key=lambda each: (-merits[each], -rows[each].get("nash_weight", 0)))
    ranks: dict[float, int] = {}
    for rank, each in enumerate(ordered, 1):
        rows[each]["rank"] = ranks.setdefault(merits[each], rank)
    return ordered


def _add_nash(field: Field, members: Sequence[int], rows: Sequence[Row]) -> None:
    """Fill in a group's Nash averaging. Where two agents never met, their lead is predicted."""
    from arena.ratings import nash  # It loads SciPy.

    measured = nash.measured_leads(field.results, len(rows), by_payoff=field.ranked_by_payoff)
    measured = measured[np.ix_(members, members)]
    if field.ranked_by_payoff:
        predicted = nash.leads_by_least_squares(measured)
    else:
        predicted = nash.leads_by_elo(np.array([rows[each]["elo"] for each in members]))
    unmet = np.isnan(measured)
    leads = np.where(unmet, predicted, measured)
    weights = nash.maxent_nash(leads)
    # An agent in the mixture is level with it by definition, whatever the solver's rounding.
    ratings = np.where(weights > 0, 0, np.minimum(leads @ weights, 0))
    figures = ratings.tolist(), weights.round(_DIGITS + 1).tolist(), unmet.sum(axis=1).tolist()
    for each, *own in zip(members, *figures, strict=True):
        rows[each].update(zip(_NASH, own, strict=True))


def _caveat(field: Field, is_included: Flags) -> str | None:
    """What the intervals from some of the matches leave out."""
    missed = []
    if field.has_luck and (count := distinct(field.results.openings[is_included])) < ENOUGH:
        played = "only one was played" if count == 1 else f"only {count} were played"
        missed.append(f"how other openings or deals would suit each agent, as {played}")
    if field.ranked_by_payoff:
        missed.append("large payoffs too rare to have come up often")
    elif field.is_adaptive:
        missed.append("a wide gap in the field, which pairing by results seldom tests")
    return f"The intervals may leave out {', and '.join(missed)}." if missed else None


def _anchor_among(
    members: Sequence[int], versions: Sequence[Version], anchor: str | None
) -> int | None:
    """The member that fits best, and of those the latest version."""
    fit, member = max((_fit(anchor or "", versions[each]), each) for each in members)
    return member if any(fit) else None


def _fit(text: str, version: Version) -> tuple[bool, bool, bool]:
    """Whether `AGENT` or `AGENT@VERSION` is a version's label, is so loosely, and is its name."""
    agent, at, fingerprint = text.rpartition("@")
    if not (at and version.fingerprint.startswith(fingerprint)):
        agent = text
    loose = "".join(agent.casefold().split())
    return (
        version.agent in (agent, text),
        loose == "".join(version.agent.casefold().split()),
        loose == version.name.casefold(),
    )
