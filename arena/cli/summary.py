"""What is printed when a tournament ends."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from string import ascii_lowercase

from arena.api.errors import ArenaError
from arena.cli.bracket import print_bracket
from arena.cli.output import say
from arena.cli.standings import print_standings
from arena.cli.stats import STATS
from arena.cli.tables import Columns, Number, Row, cell, table
from arena.cli.tuning_result import print_tuning
from arena.cli.verdict import print_verdict
from arena.results.database import Database
from arena.results.stored import Summary, load_summary
from arena.text.plurals import counted
from arena.tournament.formats.table_orders import rounds_to_balance

MAX_CROSSTABLE = 10

log = logging.getLogger("arena")


def summarise(db: Path | None, tournament: int, form: str) -> None:
    """Print the result. The table format adds a crosstable, search statistics and forfeits."""
    database, summary = Database(db), load_summary(db, tournament)
    standings, plan = database.standings(tournament), summary.record.plan
    if form == "table":
        say(_heading(tournament, summary))
        print()
    if plan.get("tune"):
        from arena.tuning.outcome import tuning_result  # It loads SciPy.

        print_tuning(tuning_result(tournament, db=db), form)
    elif plan.get("sprt"):
        print_verdict(database.sprt(tournament), form)
    elif plan.get("pairing") == "knockout" and form == "table":
        print_bracket(database.bracket(tournament))
    else:
        print_standings(standings, form)
        if form == "table" and summary.record.players > 1:
            _print_crosstable(database, tournament, standings, summary.record.ranked_by_payoff)
    if form == "table" and not plan.get("tune") and (stats := database.stats(tournament)):
        ranking = [row["agent"] for row in standings]
        stats.sort(key=lambda row: ranking.index(row["agent"]))
        print(f"\nSearch (means for one move)\n{table(stats, STATS)}")
    _print_forfeits(list(_by_reason(summary.forfeits)), form)
    _warn_of_weak_evidence(standings, summary)
    if (errors := summary.errors)["matches"]:
        raise ArenaError(
            f"the game failed in {counted(errors['matches'], 'match', 'matches')}, left "
            f"unrated: {errors['message']}",
            hint=f"see `arena show {errors['match']}`",
        )


def _heading(tournament: int, summary: Summary) -> str:
    record, endings = summary.record, summary.endings
    size = counted(played := sum(endings.values()), "match", "matches")
    if record.plan.get("ladder") and record.size < played:
        size += f", {record.size:,} of them new"
    if "adjudicated" in endings:
        size += f", {endings['adjudicated']:,} adjudicated"
    name = f" ({record.name})" if record.name else ""
    facts = ", ".join(filter(None, [record.game, summary.format, size]))
    return f"Tournament {tournament}{name}: {facts}"


def _warn_of_weak_evidence(standings: Sequence[Row], summary: Summary) -> None:
    players = summary.record.players
    if repeats := sum(row["repeats"] for row in standings) // players:
        log.warning(
            f"{counted(repeats, 'match repeats', 'matches repeat')} an earlier one move for move, "
            f"which adds no evidence; {_way_to_vary(summary.record.plan)}"
        )
    if summary.record.plan["rounds"] < (enough := rounds_to_balance(players)):
        log.warning(
            "who follows whom at the table may have decided this; "
            f"it evens out with --rounds {enough}, or a multiple"
        )


def _way_to_vary(plan: Row) -> str:
    has_book = plan.get("openings") or plan.get("openings_file")
    means = "a longer book" if has_book else "--opening-plies"
    # A ladder's openings are settled by its first call.
    return f"vary them with {means}" + (", in a new ladder" if plan.get("ladder") else "")


def _print_crosstable(
    database: Database, tournament: int, standings: Sequence[Row], by_payoff: bool
) -> None:
    if 1 < len({row["agent"] for row in standings}) <= MAX_CROSSTABLE:
        crosstable = _crosstable(database.crosstable(tournament), _numbered(standings), by_payoff)
        unit = "mean payoff" if by_payoff else "wins-draws-losses"
        print(f"\nCrosstable ({unit} against each column)\n{crosstable}")


def _numbered(standings: Sequence[Row]) -> dict[str, str]:
    """Each agent's rank. Tied agents also get a letter, since a rank heads a column."""
    ranks = {row["agent"]: row["rank"] for row in reversed(standings)}
    agents = list(dict.fromkeys(row["agent"] for row in standings))

    def number(agent: str) -> str:
        tied = [each for each in agents if ranks[each] == ranks[agent]]
        if len(tied) == 1:
            return cell(ranks[agent])
        return f"{ranks[agent] or ''}{ascii_lowercase[tied.index(agent)]}"

    return {agent: number(agent) for agent in agents}


def _crosstable(pairings: Sequence[Row], ranks: Mapping[str, str], by_payoff: bool) -> str:
    scores = {
        (row["agent"], row["opponent"]): (
            cell(round(row["mean_payoff"], 3))
            if by_payoff
            else "{wins}-{draws}-{losses}".format(**row)
        )
        for row in pairings
    }

    def against(opponent: str, row: Row) -> Number:
        return Number(scores.get((row["agent"], opponent), "."))

    columns: Columns = {"#": "rank", "agent": "agent"} | {
        rank: partial(against, opponent) for opponent, rank in ranks.items()
    }
    return table([{"rank": Number(rank), "agent": agent} for agent, rank in ranks.items()], columns)


def _by_reason(forfeits: Sequence[Row]) -> Iterator[Row]:
    for row in forfeits:
        yield from row["reasons"]
        if row["unlisted"]:
            yield {**row, "matches": row["unlisted"], "match": None, "message": "other reasons"}


def _print_forfeits(forfeits: Sequence[Row], form: str) -> None:
    if forfeits and form == "table":
        columns = {"agent": "agent", "kind": "forfeit", "times": "matches", "match": "match"}
        listed = table(forfeits, columns | {"why": "message"})
        print(f"\nForfeits (`arena show MATCH` has the traceback and the output)\n{listed}")
        return
    for row in forfeits:
        way_out = f"; see `arena show {row['match']}`" if row["match"] else ""
        log.warning("{agent} forfeited {matches} ({forfeit}): {message}".format(**row) + way_out)
