"""Says why a match ended, and who won. The viewer puts a name in place of each `seat 0`."""

from collections.abc import Iterable

from arena_db.records import MatchRecord, ResultRecord

_OFFENCES = {
    "timeout": "it ran out of time",
    "crash": "it crashed",
    "illegal": "its move was illegal",
    "memory": "it ran out of memory",
    "resigned": "it resigned",
}
_CAUSES = {
    "adjudicated": "Adjudicated, as both agents' values agreed.",
    "capped": "Stopped at the cap on a match's length.",
    "error": "The game failed, so the match counts for nobody.",
}


def ending_text(record: MatchRecord, by_the_rules: str) -> str:
    """`by_the_rules` is what the game says of the last position, if anything."""
    results = record.results
    causes = [
        f"seat {each.seat} forfeited: {_OFFENCES[each.forfeit]}."
        for each in results
        if each.forfeit
    ]
    if record.ending == "resigned":
        last = max(each.place or 0 for each in results)
        causes = [f"{_listed(each for each in results if each.place == last)} resigned."]
    if record.ending == "played":
        by_the_rules = by_the_rules or "Played to the end."
    sentences = [*causes, _CAUSES.get(record.ending, by_the_rules), _verdict(record)]
    return " ".join(filter(None, sentences))


def _verdict(record: MatchRecord) -> str:
    first = [each for each in record.results if each.outcome in ("win", "draw")]
    if len(record.results) == 1 or not first:
        return ""
    if len(first) == len(record.results):
        return "A draw."
    return f"{_listed(first)} {'wins' if len(first) == 1 else 'share first place'}."


def _listed(results: Iterable[ResultRecord]) -> str:
    return " and ".join(f"seat {each.seat}" for each in results)
