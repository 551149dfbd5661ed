"""The `standings` command."""

import logging
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any

import click

from arena.cli import flags
from arena.cli.output import emit, say
from arena.cli.tables import Columns, Number, Row, number, table
from arena.results.cycles import cycles_in
from arena.text.plurals import counted
from arena.text.versions import short_version
from arena.tournament.choices import Method

_NASH: Columns = {"rating": number("nash_rating", "z.3f"), "weight": number("nash_weight", ".1%")}

log = logging.getLogger("arena")


@flags.command("arena standings\narena standings --game connect4 --anchor random")
@flags.tournament
@click.option(
    "--game",
    metavar="GAME",
    shell_complete=flags.names_of("game"),
    help="Rate all the tournaments of this game together.",
)
@flags.anchor
@flags.method
@flags.common
def standings(
    tournament: str | None,
    game: str | None,
    anchor: str | None,
    method: Method | None,
    db: Path | None,
    form: str,
    **_: object,
) -> None:
    """Rank agents by Elo or payoff, with intervals.

    TOURNAMENT is an id or a name, by default the latest. An agent whose code has changed has a
    row for each version, written AGENT@VERSION.
    """
    from arena.results.database import Database

    rows = Database(db).standings(tournament, game=game, anchor=anchor, method=method)
    if anchor and rows[0]["ranked_by"] == "nash_rating":
        log.warning("--anchor moves only Elo, and these standings are by Nash averaging")
    print_standings(rows, form)


def print_standings(rows: Sequence[Row], form: str) -> None:
    """The table format prints one table for each group, since each has its own Elo scale."""
    if form != "table":
        emit(rows, form)
        return
    groups = [list(group) for number, group in groupby(rows, lambda row: row["group"]) if number]
    for group in groups:
        if len(groups) > 1:
            say(_title(group))
        print(table(_with_distinct_labels(group), _columns(group)), end="\n\n")
    for note in _notes(rows, groups):
        say(note)


def _title(group: Sequence[Row]) -> str:
    budgets = " or ".join(dict.fromkeys(row["budget"] for row in group))
    return "Group {group}: {game}, rules version {rules_version}, ".format(**group[0]) + budgets


def _with_distinct_labels(group: Sequence[Row]) -> list[Row]:
    """Where a label stands for several rows, add the version or budget that differs."""
    versions = Counter(agent for agent, _ in {(row["agent"], row["version"]) for row in group})
    budgets = Counter(agent for agent, _ in {(row["agent"], row["budget"]) for row in group})

    def label(row: Row) -> str:
        text: str = row["agent"]
        if versions[row["agent"]] > 1:
            text += f"@{short_version(row['version'])}"
        if budgets[row["agent"]] > 1:
            text += f" ({row['budget']})"
        return text

    return [{**row, "agent": label(row)} for row in group]


def _columns(group: Sequence[Row]) -> Columns:
    columns: dict[str, str | Callable[[Row], Any]] = {"#": "rank"}
    if "movement" in group[0]:
        columns["+/-"] = _movement
    columns["agent"] = "agent"
    columns |= _NASH if group[0]["ranked_by"] == "nash_rating" else _strength(group)
    if group[0]["elo"] is None:
        columns["matches"] = "matches"
    else:
        columns |= {"won": "wins", "drawn": "draws", "lost": "losses"}
    if any(row["forfeits"] for row in group):
        columns["forfeits"] = "forfeits"
    if "reached" in group[0]:
        columns["reached"] = "reached"
    return columns


def _movement(row: Row) -> Number:
    if row["change"] == "new":
        return Number("new")
    places = f"{row['movement']:+}" if row["movement"] else "="
    return Number(f"*{places}" if row["change"] else places)


def _strength(group: Sequence[Row]) -> Columns:
    by_elo = group[0]["ranked_by"] == "elo"
    key, low, high = (
        ("elo", "elo_low", "elo_high") if by_elo else ("mean_payoff", "payoff_low", "payoff_high")
    )
    largest = max(abs(row[key]) for row in group)
    form = "z.0f" if by_elo or largest >= 1_000 else "z.1f" if largest >= 100 else "z.3f"

    def interval(row: Row) -> Number:
        if row[low] == row[high]:
            return Number("-")
        return Number(f"{row[low]:{form}} to {row[high]:{form}}")

    return {
        "Elo" if by_elo else "payoff": number(key, form),
        "95% interval": interval,
        "LOS": number("los", ".0%"),
    }


def _notes(rows: Sequence[Row], groups: Sequence[Sequence[Row]]) -> Iterator[str]:
    if any(row["los"] is not None for row in rows):
        yield "LOS is the likelihood that an agent is truly better than the next."
    if any(row.get("change") == "changed" or row.get("movement") is not None for row in rows):
        yield "+/- is the places gained in the ladder's last change; * marks a new version."
    if by_nash := any(row["ranked_by"] == "nash_rating" for row in rows):
        yield (
            "The weights are the mixture of agents that none beats. A rating is the mean lead "
            "over that mixture in a match, so the best is 0."
        )
    if unmet := sum(row.get("nash_unmet") or 0 for row in rows) // 2:
        yield f"{counted(unmet, 'pair', 'pairs')} never met, so their leads are predicted."
    caveats = [] if by_nash else [group[0]["caveat"] for group in groups]
    for caveat in dict.fromkeys(filter(None, caveats)):
        numbers = [str(group[0]["group"]) for group in groups if group[0]["caveat"] == caveat]
        yield caveat if len(numbers) == len(groups) else f"Group {', '.join(numbers)}: {caveat}"
    if len(groups) > 1:
        yield "The groups never met under the same rules, so each has a scale of its own."
    firsts = {(group[0]["game"], group[0]["rules_version"]): group[0] for group in groups}
    for row in firsts.values():
        if row["ranked_by"] == "elo":
            where = " in {game}, rules version {rules_version}," if len(firsts) > 1 else ""
            worth = "{first_move_elo:z.0f} Elo ({first_move_low:z.0f} to {first_move_high:z.0f})"
            yield f"Moving first{where} is worth {worth}.".format(**row)
    cycles = cycles_in(rows)
    for first, *rest in cycles:
        chain = ", which beats ".join([*rest, first])
        yield f"A cycle, which no ranking can show: {first} beats {chain}."
    if cycles and not by_nash:
        yield "`arena standings --method nash` gives ratings that a cycle does not fool."
    if idle := [row["agent"] for row in rows if row["group"] is None]:
        yield f"No match counts yet for {', '.join(idle)}."
