"""Plays in standard notation, from the mover's side: `bar/20* 13/7(2) 6/off`."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

import arena
from arena_games.backgammon.plays import HIT, PASS, PLACE_BITS, PLACE_MASK, STEP_BITS
from arena_games.backgammon.position import place_text, read_place

_PLACE = r"(?:bar|off|b|o|[0-9]{1,2})"
_JOURNEY = re.compile(rf"({_PLACE}(?:[/-]{_PLACE}\*?)+)(?:\(([1-4])\))?\*?")
_LISTED = 20

Change = frozenset[tuple[int, int]]
"""The places whose number of checkers changes, each with the difference."""


def steps(play: int) -> Iterator[tuple[int, int, bool]]:
    """Each step's source and target, and whether it hits."""
    while play:
        yield play & PLACE_MASK, play >> PLACE_BITS & PLACE_MASK, bool(play & HIT)
        play >>= STEP_BITS


def play_text(play: int) -> str:
    """A checker's steps are joined into one journey, which names only the stops that hit."""
    if play == PASS:
        return "pass"
    journeys: list[list[int]] = []
    hits = _hits(play)
    for source, target, _ in steps(play):
        journey = next((each for each in reversed(journeys) if each[-1] == source), None)
        if journey is None:
            journeys.append([source, target])
        else:
            journey.append(target)
    # A hit is marked once, at the end of a journey if one ends there.
    passed = hits - {journey[-1] for journey in journeys}
    routes = Counter((j[0], *(stop for stop in j[1:-1] if stop in passed), j[-1]) for j in journeys)
    words = []
    for (start, *stops), count in sorted(routes.items(), reverse=True):
        marked = [f"{place_text(stop)}*" if stop in hits else place_text(stop) for stop in stops]
        hits -= set(stops)
        word = "/".join([place_text(start), *marked])
        words.append(f"{word}({count})" if count > 1 else word)
    return " ".join(words)


def read_play(text: str, legal: Sequence[int]) -> int:
    """The legal play that a text means: in any order, step by step or joined, `*` or none."""
    words = text.lower().replace(",", " ").split()
    journeys = [_JOURNEY.fullmatch(word) for word in words]
    meant = []
    if words == ["pass"]:
        meant = [play for play in legal if play == PASS]
    elif words and all(journeys):
        hops: list[tuple[int, int]] = []
        for found in filter(None, journeys):
            places = map(read_place, re.findall(_PLACE, found[1]))
            hops += list(pairwise(places)) * int(found[2] or 1)
        change, stops = _change(hops), {target for _, target in hops}
        if all(source > target for source, target in hops):
            meant = [p for p in legal if _change([step[:2] for step in steps(p)]) == change]
        if len(meant) > 1:
            # The routes differ only in their hits: a blot is hit where the text stops on it.
            blots = {point for play in meant for point in _hits(play)}
            meant = [play for play in meant if _hits(play) == blots & stops] or meant
    if len(meant) == 1:
        return meant[0]
    choices = meant or legal
    listed = "; ".join(map(play_text, choices[:_LISTED]))
    if len(choices) > _LISTED:
        listed += "; ..."
    if meant:
        raise arena.UsageError(f"{text[:60]!r} may mean several plays: {listed}")
    raise arena.UsageError(
        f"{text[:60]!r} is not a legal play", hint=f"the legal ones are {listed}"
    )


def _hits(play: int) -> set[int]:
    return {target for _, target, hit in steps(play) if hit}


def _change(hops: Sequence[tuple[int, int]]) -> Change:
    change = Counter(target for _, target in hops)
    change.subtract(source for source, _ in hops)
    return frozenset(item for item in change.items() if item[1])
