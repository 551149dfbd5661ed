"""A tournament as a flat set of settings under the flags' names: what flags and files both give."""

from collections.abc import Mapping
from dataclasses import asdict, fields, replace
from pathlib import Path
from typing import Any

from arena.api.errors import UsageError
from arena.api.limits import Limits, limits_given
from arena.discovery.objects import name_of
from arena.tournament.plan import Entrant, Plan

Settings = dict[str, Any]

LIMITS = tuple(field.name for field in fields(Limits))


def plan_of(settings: Mapping[str, Any]) -> Plan:
    """The plan that the settings give. Those that are no part of one, such as `jobs`, are left."""
    if "game" not in settings:
        raise UsageError("name a game and its agents, as in `arena run tictactoe random greedy`")
    if "sprt" in settings and "rounds" in settings:
        raise UsageError(
            "a sequential test plays until it decides", hint="for rounds, set max_pairs"
        )
    if "tune" in settings and "rounds" in settings:
        raise UsageError("a tuning counts its own rounds", hint="for rounds, set pairs")
    terms = {field.name: settings[field.name] for field in fields(Plan) if field.name in settings}
    if isinstance(terms.get("openings"), Path):
        terms["openings_file"] = terms.pop("openings")
    return Plan(**terms, limits=limits_of(settings))


def limits_of(settings: Mapping[str, Any]) -> Limits:
    return Limits(**{name: settings[name] for name in LIMITS if name in settings})


def settings_of(plan: Plan) -> Settings:
    """What a plan sets, as plain data."""
    settings = {field.name: getattr(plan, field.name) for field in fields(Plan)}
    settings |= limits_given(settings.pop("limits"))
    settings["agents"] = [_entry(entrant) for entrant in plan.entrants]
    for name in ("plugins", "library", "forbid", "exempt"):
        settings[name] = list(map(str, settings[name]))
    settings["adapter"] = plan.adapter and str(plan.adapter)
    settings["directory"] = plan.directory and str(plan.directory)
    if plan.sprt:
        test = {name: value for name, value in asdict(plan.sprt).items() if value is not None}
        settings |= {"rounds": None, "sprt": test}
    if plan.tune:
        terms = {name: value for name, value in asdict(plan.tune).items() if value}
        agent = _entry(replace(plan.entrants[0], name=None))
        settings |= {"rounds": None, "agents": [agent], "tune": terms}
    if plan.openings:
        del settings["opening_plies"]
    return {
        name: value
        for name, value in settings.items()
        if value is not False and value not in (None, [], ())
    }


def _entry(entrant: Entrant) -> str | Settings:
    extras = ({"name": entrant.name} if entrant.name else {}) | limits_given(entrant.limits)
    extras |= {"rounds": entrant.rounds} if entrant.rounds else {}
    agent = name_of(entrant.agent)
    return {"agent": agent, **extras} if extras else agent
