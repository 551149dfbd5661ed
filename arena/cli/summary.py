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
from arena.results.stored import load_summary
from arena.text.plurals import counted
from arena.tournament.formats.table_orders import rounds_to_balance

MAX_CROSSTABLE = 10

log = logging.getLogger("arena")


def summarise(db: Path | None, tournament: int, form: str) -> int:
    """Print the standings. The table format adds a crosstable, search statistics and forfeits.

    Returns the exit status.
    """
    database = Database(db)
    record, forfeits, errors, endings, format_ = load_summary(db, tournament)
    standings = database.standings(tournament)
    ranking = list(dict.fromkeys(row["agent"] for row in standings))
    if form == "table":
        name = f" ({record.name})" if record.name else ""
        size = counted(played := sum(endings.values()), "match", "matches")
        if record.plan.get("ladder") and record.size < played:
            size += f", {record.size:,} of them new"
        if "adjudicated" in endings:
            size += f", {endings['adjudicated']:,} adjudicated"
        facts = ", ".join(filter(None, [record.game, format_, size]))
        say(f"Tournament {tournament}{name}: {facts}")
        print()
    is_knockout = record.plan.get("pairing") == "knockout"
    is_test = bool(record.plan.get("sprt") or record.plan.get("tune"))
    if record.plan.get("tune"):
        from arena.tuning.outcome import tuning_result  # It loads SciPy.

        print_tuning(tuning_result(tournament, db=db), form)
    elif is_test:
        print_verdict(database.sprt(tournament), form)
    elif is_knockout and form == "table":
        print_bracket(database.bracket(tournament))
    else:
        print_standings(standings, form)
    if form == "table":
        has_table = record.players > 1 and not (is_test or is_knockout)
        if has_table and 1 < len(ranking) <= MAX_CROSSTABLE:
            crosstable = _crosstable(
                database.crosstable(tournament), _numbered(standings), record.ranked_by_payoff
            )
            unit = "mean payoff" if record.ranked_by_payoff else "wins-draws-losses"
            print(f"\nCrosstable ({unit} against each column)\n{crosstable}")
        if stats := not record.plan.get("tune") and database.stats(tournament):
            stats.sort(key=lambda row: ranking.index(row["agent"]))
            print(f"\nSearch (means for one move)\n{table(stats, STATS)}")
    _print_forfeits(list(_by_reason(forfeits)), form)
    if repeats := sum(row["repeats"] for row in standings) // record.players:
        log.warning(
            f"{counted(repeats, 'match repeats', 'matches repeat')} an earlier one move for move, "
            "which adds no evidence; vary them with --opening-plies"
        )
    if record.plan["rounds"] < (enough := rounds_to_balance(record.players)):
        log.warning(
            "who follows whom at the table may have decided this; "
            f"it evens out with --rounds {enough}, or a multiple"
        )
    if errors["matches"]:
        raise ArenaError(
            f"the game failed in {counted(errors['matches'], 'match', 'matches')}, left "
            f"unrated: {errors['message']}",
            hint=f"see `arena show {errors['match']}`",
        )
    return 0


def _numbered(standings: Sequence[Row]) -> dict[str, str]:
    """Each agent's rank. Tied agents also get a letter, since a rank heads a column."""
    ranks = {row["agent"]: row["rank"] for row in reversed(standings)}
    agents = list(dict.fromkeys(row["agent"] for row in standings))

    def number(agent: str) -> str:
        tied = [each for each in agents if ranks[each] == ranks[agent]]
        return cell(ranks[agent]) + (ascii_lowercase[tied.index(agent)] if len(tied) > 1 else "")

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
        line = "{agent} forfeited {matches} ({forfeit}): {message}"
        log.warning((line + "; see `arena show {match}`" * bool(row["match"])).format(**row))
