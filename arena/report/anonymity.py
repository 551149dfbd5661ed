"""A report's contents with aliases for names, and nothing else that tells who is who."""

from dataclasses import replace
from typing import Any

from arena.report.aliases import WITHHELD, Aliases
from arena.report.contents import Contents
from arena.report.standings import Standings
from arena.tournament.formats.sequential_test import CAP, ERRORS, REPEATS
from arena_db.records import Row


def anonymised(contents: Contents, aliases: Aliases) -> Contents:
    """The contents under aliases. Whatever was in the order of the names is sorted anew."""

    def renamed(rows: Any) -> list[Row]:
        return sorted(map(aliases.row, rows), key=lambda row: (row["agent"], row.get("ply", 0)))

    def ranked(rows: Any) -> list[Row]:
        return sorted(renamed(rows), key=lambda r: (not r["rank"], r["group"] or 0, r["rank"] or 0))

    briefs = [
        each._replace(id=aliases.number(each.id), results=aliases.results(each.results))
        for each in contents.briefs
    ]
    swiss = [
        line._replace(
            agent=aliases.of(line.agent),
            rounds=[each and (aliases.of(each[0]), each[1]) for each in line.rounds],
        )
        for line in contents.swiss
    ]
    tuning = contents.tuning
    untitled = dict.fromkeys(("agent", "tuned"), "The agent is not named.") | {"start": "the start"}
    return replace(
        contents,
        standings=Standings(ranked(each.figures for each in contents.standings.rows)),
        pairings=sorted(renamed(contents.pairings), key=lambda row: row["opponent"]),
        briefs=sorted(briefs),
        forfeits=list(map(_without_reasons, renamed(contents.forfeits))),
        errors=aliases.row(contents.errors) | {"message": "the message is withheld."},
        stats={row["agent"]: row for row in renamed(contents.stats.values())},
        by_ply=renamed(contents.by_ply),
        bracket=list(map(aliases.row, contents.bracket)),
        swiss=sorted(swiss, key=lambda line: (-line.score, line.agent)),
        nash=ranked(contents.nash),
        tuning=tuning and tuning._replace(outcome=tuning.outcome | untitled),
        test=contents.test and _anonymous_test(contents.test, aliases),
    )


def _anonymous_test(test: Row, aliases: Aliases) -> Row:
    has_name = test["reason"] not in (None, CAP, ERRORS, REPEATS)
    reason = "an agent forfeited every match" if has_name else test["reason"]
    return test | {"new": aliases.of(test["new"]), "old": aliases.of(test["old"]), "reason": reason}


def _without_reasons(forfeits: Row) -> Row:
    withheld = forfeits | {"message": WITHHELD, "varies": False, "reasons": [], "unlisted": 0}
    return withheld | {"reasons": [withheld]}
