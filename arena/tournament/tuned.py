"""Fits a tuning's ranges to its agent's options, and gives the agent a step's values."""

import logging
import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from arena.api.errors import UsageError, suggest
from arena.api.game import AnyGame
from arena.discovery.catalog import Catalog
from arena.discovery.options import ANY_OTHER, Option, convert, text_of
from arena.discovery.spec import Spec
from arena.tournament.plan import MIN_RATE, ROLES, Plan, Tune
from arena.tournament.ranges import Range, option_texts

_RATE_FOR_ONE_PAIR = 0.7
"""The default rate is this over the root of the pairs, so that luck moves any tuning as far."""
_RATE_FOR_ONE_STEP = 0.25
"""It is at most this over a step's pairs, or a one-sided step would leap past the best values."""

log = logging.getLogger("arena")


def with_roles(plan: Plan, game: AnyGame) -> Plan:
    """A tuning's agent enters once for each part that it plays."""
    if plan.tune is None:
        return plan
    if game.players > 2:
        raise UsageError(f"a tuning plays pairs, and {game.name} has {game.players} seats")
    return replace(plan, agents=[replace(plan.entrants[0], name=role) for role in ROLES])


def settle_tuning(tune: Tune, catalog: Catalog, agent: Spec, book: Sequence[str]) -> Tune:
    """A tuning with its defaults filled in, whose ranges are written as their options are typed."""
    settings, declared = catalog.settings(agent), catalog.info_of(agent).parameters
    ranges = [_fitted(each, agent.name, declared, settings) for each in tune.ranges]
    names = [_plain(each.name) for each in ranges]
    if twice := [each.name for each in ranges if names.count(_plain(each.name)) > 1]:
        raise UsageError(f"{twice[0]} has two ranges", hint="keep one")
    if 0 < len(book) < tune.rounds:
        log.warning(
            f"the book has {len(book):,} openings for {tune.rounds:,} pairs, so the final test "
            "plays some that the tuning has seen"
        )
    return replace(
        tune,
        params=list(map(str, ranges)),
        start=tune.start or [_start(each, settings) for each in ranges],
        rate=tune.rate or _default_rate(tune),
    )


def with_values(
    agent: Spec, catalog: Catalog, ranges: Sequence[Range], values: Sequence[float]
) -> Spec:
    """The agent with a step's values, or with its own if none are given.

    A float's default of `1` still becomes 1.0, so that one compilation serves every step.
    """
    declared = [each._replace(required=False) for each in catalog.info_of(agent).parameters]
    settings = catalog.settings(agent)
    if values:
        texts = option_texts(ranges, values, settings)
    else:
        own = {each.option: settings.get(each.option) for each in ranges if not each.is_whole}
        texts = {name: text_of(value) for name, value in own.items() if value is not None}
    return agent._replace(tuned=tuple(convert(agent.name, declared, texts).items()))


def _default_rate(tune: Tune) -> float:
    rate = min(_RATE_FOR_ONE_PAIR / math.sqrt(tune.pairs), _RATE_FOR_ONE_STEP / tune.step_pairs)
    return max(round(rate, 5), MIN_RATE)


def _fitted(
    wanted: Range, agent: str, declared: Sequence[Option], settings: Mapping[str, Any]
) -> Range:
    options = {_plain(each.name): each for each in declared}
    if (option := options.get(_plain(wanted.option))) is None:
        if ANY_OTHER not in options:
            numeric = [each.name for each in declared if _is_numeric(each)]
            way_out = "give its constructor a typed parameter, as in `corner: float = 1`"
            raise UsageError(
                f"{agent} has no option {wanted.option!r}",
                hint=suggest(wanted.option, numeric) if numeric else way_out,
            )
        # As an engine's own options are. The name is spelt as in the agent's text, if it is there.
        given = (name for name in settings if _plain(name) == _plain(wanted.option))
        option = Option(next(given, wanted.option), "value")
    if not _is_numeric(option):
        raise UsageError(f"{agent}'s {option.name} is no number", hint="compare with `arena run`")
    kind, _, is_list = option.kind.partition(" ")
    if is_list and wanted.item not in range(size := len(settings[option.name] or ())):
        raise UsageError(
            f"{agent}'s {option.name} is a list of {size} numbers",
            hint=f"give a range for each that is to be tuned, from {option.name}[0]=LOW..HIGH on",
        )
    if wanted.item is not None and not is_list:
        raise UsageError(f"{agent}'s {option.name} is no list", hint=f"drop [{wanted.item}]")
    if kind == "int" and not (wanted.low.is_integer() and wanted.high.is_integer()):
        raise UsageError(
            f"{agent}'s {option.name} is a whole number",
            hint="give its range whole ends, or declare it as a float",
        )
    is_whole = {"int": True, "float": False}.get(kind, wanted.is_whole)
    return wanted._replace(option=option.name, is_whole=is_whole)


def _is_numeric(option: Option) -> bool:
    return option.kind.split()[0] in ("int", "float", "number", "value") and not option.choices


def _start(wanted: Range, settings: Mapping[str, Any]) -> float:
    """The agent's own value, or the middle of the range if it declares none."""
    if (value := wanted.value_in(settings)) is None:
        return wanted.rounded(wanted.low + wanted.width / 2)
    if (start := wanted.clipped(value)) != value:
        log.warning(
            f"{wanted.name} is {value:g}, outside its range, so the search starts at {start:g}"
        )
    return start


def _plain(name: str) -> str:
    return name.lower().replace("-", "_").replace(" ", "_")
