"""Loads stored tournaments as fields of entrants, to be rated."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from sqlalchemy import Connection

from arena.ratings.field import Field, Version
from arena.ratings.results import Flags, Ints, Results, find_repeats, numbered
from arena_db.queries import ladders, scores
from arena_db.queries.tournaments import load
from arena_db.records import Row

_BUDGET = ("nodes", "depth", "move_time", "clock", "cpu_time")


def load_fields(connection: Connection, tournaments: Sequence[int]) -> list[Field]:
    """A field for each set of rules that these tournaments were played under, the latest first."""
    by_rules: dict[Hashable, list[Row]] = {}
    for entry in scores.entries(connection, tournaments):
        rules = entry["game_plugin"], _as_text(entry["game_options"]), entry["rules_version"]
        traits = entry["players"], entry["ranked_by_payoff"]
        by_rules.setdefault((rules, traits), []).append(entry)
    latest_first = sorted(by_rules.values(), key=lambda entries: -entries[-1]["tournament"])
    return [_load(connection, entries, _identities(entries)) for entries in latest_first]


def load_tournament(connection: Connection, tournament: int) -> list[Field]:
    """A tournament's field. A ladder's has its present versions, with their earlier matches."""
    if len(calls := ladders.calls(connection, tournament)) == 1:
        return load_fields(connection, calls)
    places = ladders.places(connection, calls, load(connection, tournament).entrants)
    entries = [entry for entry in scores.entries(connection, calls) if entry["id"] in places]
    return [_load(connection, entries, [places[entry["id"]] for entry in entries])]


def _load(connection: Connection, entries: Sequence[Row], identities: Sequence[Hashable]) -> Field:
    """The matches among these entries. Those with equal `identities` are one version."""
    latest, tournaments = entries[-1], sorted({entry["tournament"] for entry in entries})
    matches = _arrays(scores.counted_matches(connection, tournaments), "id")
    columns = _arrays(scores.counted_results(connection, tournaments), "match_id", "seat")
    seats = {name: column.reshape(-1, latest["players"]) for name, column in columns.items()}
    is_theirs = np.isin(seats["entrant_id"], [entry["id"] for entry in entries]).all(axis=1)
    if not is_theirs.all():
        matches, seats = ({k: v[is_theirs] for k, v in each.items()} for each in (matches, seats))

    numbers = _number(identities)
    versions = {
        number: Version(
            entry["agent"], entry["name"], entry["plugin"], entry["fingerprint"], _budget(entry)
        )
        for number, entry in zip(numbers, entries, strict=True)
    }
    agents = _look_up([entry["id"] for entry in entries], numbers, seats["entrant_id"])
    seeds = _number(entry["seed"] for entry in entries)
    seeds = _look_up([entry["tournament"] for entry in entries], seeds, matches["tournament_id"])
    rounds = numbered(seeds, matches["round"])
    repeats = _repeats(connection, tournaments, matches, agents, rounds)
    luck = scores.luck(connection, tournaments)
    openings = _openings(connection, [row["id"] for row in luck if row["book"]], matches, rounds)
    return Field(
        latest["game"],
        latest["rules_version"],
        latest["ranked_by_payoff"],
        list(versions.values()),
        Results(agents, seats["place"], seats["payoff"], rounds, repeats, openings),
        seats["outcome"],
        seats["forfeit"] > 0,
        any(row["book"] or row["random_openings"] or row["dice"] for row in luck),
        scores.has_adaptive_pairing(connection, tournaments),
    )


def _arrays(columns: Mapping[str, str], *order: str) -> dict[str, Any]:
    arrays = {
        name: np.fromstring(text, float if name == "payoff" else np.int64, sep=",")
        for name, text in columns.items()
    }
    in_order = np.lexsort([arrays[name] for name in reversed(order)])
    return {name: array[in_order] for name, array in arrays.items()}


def _identities(entries: Sequence[Row]) -> list[Hashable]:
    """A label is no part of a version, but identical entrants of one tournament stay apart."""
    copies: Counter[Hashable] = Counter()
    identities: list[Hashable] = []
    for entry in entries:
        code = entry["plugin"], entry["name"], entry["fingerprint"]
        version = code, _as_text(entry["options"]), _budget(entry)
        copies[entry["tournament"], version] += 1
        identities.append((version, copies[entry["tournament"], version]))
    return identities


def _repeats(
    connection: Connection, tournaments: Sequence[int], matches: Any, agents: Ints, rounds: Ints
) -> Flags:
    digests, games = np.unique(matches["digest"], return_inverse=True)
    if len(digests) == len(rounds):  # The usual case needs no look at the moves.
        return np.zeros(len(rounds), bool)
    openings = scores.openings(connection, tournaments)
    keys = zip(matches["tournament_id"].tolist(), matches["round"].tolist(), strict=True)
    return find_repeats(agents, rounds, _number(openings[key] for key in keys), games)


def _openings(connection: Connection, with_book: Sequence[int], matches: Any, rounds: Ints) -> Ints:
    """A random opening is a fresh draw even if it recurs, but a book's line is not."""
    if not with_book:
        return rounds
    lines = scores.openings(connection, with_book)
    keys = zip(matches["tournament_id"].tolist(), matches["round"].tolist(), strict=True)
    return _number(map(lines.get, keys, rounds.tolist()))


def _number(things: Iterable[Hashable]) -> Ints:
    """Number things from 0, in the order in which they first appear."""
    numbers: dict[Hashable, int] = {}
    return np.fromiter((numbers.setdefault(thing, len(numbers)) for thing in things), np.int64)


def _look_up(ids: Sequence[int], values: Ints, wanted: Ints) -> Ints:
    table = np.zeros(max(ids) + 1, np.int64)
    table[ids] = values
    return table[wanted]


def _budget(entry: Row) -> str:
    return _as_text({key: value for key, value in entry["limits"].items() if key in _BUDGET})


def _as_text(settings: Mapping[str, Any]) -> str:
    """Settings as `KEY=VALUE,KEY=VALUE`. `1` and `1.0` are one value."""
    return ",".join(
        f"{key}={int(value) if isinstance(value, float) and value.is_integer() else value}"
        for key, value in sorted(settings.items())
    )
