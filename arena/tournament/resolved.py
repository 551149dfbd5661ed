"""A plan with everything looked up: the game built, the entrants found and the format chosen."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from arena.api.errors import ArenaError
from arena.api.game import AnyGame
from arena.discovery.catalog import Catalog
from arena.discovery.spec import Spec, build_trusted
from arena.match.spec import MatchSpec, ResolvedEntrant
from arena.text.tracebacks import describe_error
from arena.tournament.adjudication import adjudication_of
from arena.tournament.formats.choice import format_of
from arena.tournament.formats.format import Format, Pairing
from arena.tournament.formats.ladder import Carried
from arena.tournament.labels import find_entrant
from arena.tournament.openings import RoundOpenings, openings_of
from arena.tournament.plan import Plan, references_in
from arena.tournament.tuned import with_values


@dataclass(frozen=True)
class ResolvedPlan:
    plan: Plan
    """With nothing left to a default that a later release might change."""
    catalog: Catalog
    game_spec: Spec
    game: AnyGame
    entrants: tuple[ResolvedEntrant, ...]
    carried: Carried = frozenset()
    """What earlier tournaments have played for this one."""

    @cached_property
    def format(self) -> Format:
        return format_of(self.plan, self.game.players, self.carried)

    def specs(self, pairings: Iterable[Pairing]) -> Iterator[MatchSpec]:
        """The spec of each match, with its round's opening."""
        plan, adjudication = self.plan, adjudication_of(self.plan)
        terms = plan.seed or 0, plan.max_plies or self.game.max_plies, plan.isolation
        places = (find_entrant(plan.entrants, text) for text in references_in(plan.gauntlet))
        references = {self.entrants[place].label for place in places}
        for number, round_, seating in pairings:
            opening = self._openings.of(round_)
            seats = tuple(self._in_round(round_, entrant) for entrant in seating)
            spec = MatchSpec(number, round_, self.game_spec, seats, opening, *terms, adjudication)
            if plan.common_seeds:  # A reference has its own, which its opponents never learn.
                labels = (each.label if each.label in references else "" for each in seats)
                spec = spec._replace(streams=tuple(f"{round_} {label}" for label in labels))
            yield spec

    def prepare(self) -> None:
        """Compile and train here, once, so that the workers find it done."""
        try:
            self.game.prepare()
            for agent in self.installed_agents():
                build_trusted(agent).prepare(self.game)
            next(openings_of(self.plan, self.game))
        except ArenaError:
            raise
        except Exception as error:
            raise ArenaError(
                f"can't prepare to play {self.game.name}: {describe_error(error)}"
            ) from error

    def installed_agents(self) -> list[Spec]:
        """The installed entrants, and the installed agents that drop-ins build on."""
        catalog, agents = self.catalog, [each.agent for each in self.entrants]
        drop_ins = [catalog.info_of(each) for each in agents if each.source.is_drop_in]
        bases = {name for info in drop_ins for name in info.bases}
        for info in catalog.agents_for(self.game) if bases else ():
            if info.name in bases and not info.needs_arguments:
                agents.append(catalog.spec("agent", info.full_name))
        if tune := self.plan.tune:  # So that a range which the agent refuses is refused at once.
            for ends in zip(*((each.low, each.high) for each in tune.ranges), strict=True):
                agents.append(with_values(agents[0], catalog, tune.ranges, ends))
        return [agent for agent in dict.fromkeys(agents) if not agent.source.is_drop_in]

    @cached_property
    def _openings(self) -> RoundOpenings:
        return RoundOpenings(self.plan, self.game)

    def _in_round(self, round_: int, entrant: int) -> ResolvedEntrant:
        own, tune = self.entrants[entrant], self.plan.tune
        if tune:
            values = self.format.tuned_values(round_, entrant)
            return own._replace(agent=with_values(own.agent, self.catalog, tune.ranges, values))
        return own
