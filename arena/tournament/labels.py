"""The labels by which a plan's entrants are known."""

from arena.api.errors import UsageError, suggest
from arena.discovery.objects import name_of
from arena.tournament.plan import Entrant, Plan, references_in


def label_of(entrant: Entrant) -> str:
    return entrant.name or name_of(entrant.agent)


def reference_names(plan: Plan, resolved: list[Entrant]) -> list[str]:
    """A gauntlet's references, with each entered object replaced by its label."""
    entered = zip(plan.entrants, resolved, strict=False)
    labels = {id(given.agent): label_of(each) for given, each in reversed(list(entered))}
    return [
        each if isinstance(each, str) else labels.get(id(each), name_of(each))
        for each in references_in(plan.gauntlet)
    ]


def find_entrant(entrants: list[Entrant], text: str) -> int:
    """The place in the field of the entrant that a user means, by its label or its agent."""
    labels = [label_of(each) for each in entrants]
    for names in (labels, [name_of(each.agent) for each in entrants]):
        for fitting in ([n == text for n in names], [_loose(n) == _loose(text) for n in names]):
            if any(fitting):
                return fitting.index(True)
    way_out = f"name it among the agents too, or {suggest(text, labels)}"
    raise UsageError(f"{text!r} is not among the entrants", hint=way_out)


def _loose(text: str) -> str:
    return "".join(text.lower().split())
