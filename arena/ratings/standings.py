"""The standings: each version's record, rating and rank, among those that it can be compared to."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from arena.api.errors import UsageError, suggest
from arena.ratings import elo
from arena.ratings.cycles import find_cycles
from arena.ratings.field import Field, Version
from arena.ratings.results import ENOUGH, Flags, Floats, distinct, groups_that_met, totals
from arena_db.queries.scores import OUTCOMES
from arena_db.records import Row

_ELO = "elo", "elo_low", "elo_high"
_PAYOFF = "payoff_low", "payoff_high"
_ADVANTAGE = "first_move_elo", "first_move_low", "first_move_high"
_DIGITS = 6  # Ratings that agree to so many places are a tie.


def standings(fields: Sequence[Field], anchor: str | None = None) -> list[Row]:
    """Group after group, each best first, and last the entrants that have not played."""
    versions = [version for field in fields for version in field.versions]
    if anchor is not None and not any(_fit(anchor, version) for version in versions):
        way_out = suggest(anchor, (version.agent for version in versions))
        raise UsageError(f"the anchor {anchor!r} is not among the entrants", hint=way_out)
    rows: list[Row] = []
    idle: list[Row] = []
    groups = 0
    for field in fields:
        records = _records(field)
        for group in _ranked_groups(field, records, anchor):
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


def _ranked_groups(field: Field, rows: list[Row], anchor: str | None) -> Iterator[list[Row]]:
    """Fill in the rows' estimates, and give them out by group, the latest group first."""
    results = field.results
    if not len(results.agents):
        return
    groups = groups_that_met(results, len(rows))
    if has_opponents := results.agents.shape[1] > 1:
        ratings = elo.fit(results, groups)
        for cycle in find_cycles(results, len(rows)):
            for start, each in enumerate(cycle):
                rows[each]["cycle"] = [rows[a]["agent"] for a in cycle[start:] + cycle[:start]]
    if field.ranked_by_payoff:
        from arena.ratings.payoffs import mean_payoffs  # It alone needs SciPy.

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
        merits = {each: round(rows[each][rows[each]["ranked_by"]], _DIGITS) for each in members}
        members.sort(key=lambda each: -merits[each])
        ranks: dict[float, int] = {}
        for rank, each in enumerate(members, 1):
            rows[each]["rank"] = ranks.setdefault(merits[each], rank)
        for each, below in pairwise(members):
            rows[each]["los"] = (
                means[each].superiority(means[below])
                if field.ranked_by_payoff
                else ratings.superiority(each, below)
            )
        yield [rows[each] for each in members]


def _caveat(field: Field, is_included: Flags) -> str | None:
    """What the intervals from some of the matches leave out."""
    missed = []
    if field.has_luck and (count := distinct(field.results.openings[is_included])) < ENOUGH:
        played = "only one was played" if count == 1 else f"only {count} were played"
        missed.append(f"how other openings or deals would suit each agent, as {played}")
    if field.ranked_by_payoff:
        missed.append("large payoffs too rare to have come up often")
    return f"The intervals may leave out {', and '.join(missed)}." if missed else None


def _anchor_among(
    members: Sequence[int], versions: Sequence[Version], anchor: str | None
) -> int | None:
    """The member that fits best, and of those the latest version."""
    fit, member = max((_fit(anchor or "", versions[each]), each) for each in members)
    return member if fit else None


def _fit(text: str, version: Version) -> int:
    """How well `AGENT` or `AGENT@VERSION` names a version, from 0 for not at all."""
    agent, at, fingerprint = text.rpartition("@")
    if not (at and version.fingerprint.startswith(fingerprint)):
        agent = text
    loose = "".join(agent.casefold().split())
    return (
        4 * (version.agent in (agent, text))
        + 2 * (loose == "".join(version.agent.casefold().split()))
        + (loose == version.name.casefold())
    )
