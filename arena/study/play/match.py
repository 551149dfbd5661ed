"""A person's match, played out and stored as a tournament of one."""

from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from arena.api.errors import UsageError
from arena.api.limits import Limits
from arena.discovery.objects import Plugins, interface_in, paths_in
from arena.match.pool import close_pool
from arena.match.referee import Referee, take_seat
from arena.match.steps import Opening, reach, seen_by
from arena.process.isolation import Isolation
from arena.study.play.person import Person, PersonLeft
from arena.study.play.takeback import Script, ScriptedSeat, Takeback, take_back
from arena.tournament import storage
from arena.tournament.entrants import PERSON
from arena.tournament.execution import Execution
from arena.tournament.formats.format import Pairing
from arena.tournament.plan import Plan
from arena.tournament.positions import read_opening
from arena.tournament.resolve import catalog_for, resolve
from arena.tournament.storage import File
from arena.tournament.versions import Versions
from arena_db.records import EntrantRecord, MatchRecord
from arena_db.writer import Writer, add_tournament

_PERSON = EntrantRecord(PERSON, PERSON, plugin="", options={}, fingerprint="", limits={})
"""An empty `plugin` marks a stored entrant as a person."""


class PersonsMatch:
    """A match that is checked and ready: a person has `seat`, and `agent` has every other.

    A caller that knows which drop-ins play gives their paths as `only`, to save loading the rest.
    """

    def __init__(
        self,
        game: str,
        agent: str | None = None,
        *,
        seat: int = 0,
        position: str | None = None,
        moves: str = "",
        limits: Limits | None = None,
        seed: int | None = None,
        isolation: Isolation = "process",
        db: File = None,
        plugins: Plugins = (),
        only: Collection[Path] | None = None,
    ) -> None:
        plan = Plan(
            game,
            [] if agent is None else [agent],
            seed=seed,
            limits=limits or Limits(),
            opening_plies=0,
            isolation=isolation,
            plugins=paths_in(plugins),
            **interface_in(plugins)._asdict(),
        )
        resolved = resolve(plan, person=seat, catalog=catalog_for(plan, only).warn_of_failures())
        rules, seats = resolved.game, resolved.entrants
        opening = read_opening(rules, position, moves)
        if rules.is_over(reach(rules, opening)[0]):
            raise UsageError("the game is over here", hint="give an earlier position")
        agents = replace(resolved, entrants=seats[:seat] + seats[seat + 1 :])
        Execution(storage.database_path(db)).prepare(agents)
        self._versions = Versions(resolved, storage.database_path(db))
        with storage.writing(db):  # A database that can't take the match says so before the play.
            pass
        (spec,) = resolved.specs([Pairing(1, 1, tuple(range(rules.players)))])
        self.spec, self.seat = spec._replace(opening=opening), seat
        self.script: Script = []
        self._rules, self._db = rules, db

    def play(self, person: Person) -> tuple[int, MatchRecord]:
        """Referee the match, store it and show its end. Returns its id and its record.

        A match that the person leaves is not stored.
        """
        try:
            record = self._referee(person)
        finally:
            close_pool()
        match = self._store(record)
        if record.ending != "error":
            self._show_the_end(record, person)
        return match, record

    def _referee(self, person: Person) -> MatchRecord:
        spec = self.spec
        while True:
            seats = [
                person if index == self.seat else take_seat(spec.game, entrant, spec.isolation)
                for index, entrant in enumerate(spec.seats)
            ]
            scripted = [ScriptedSeat(each, index, self.script) for index, each in enumerate(seats)]
            try:
                return Referee(spec, scripted).run()
            except (Takeback, PersonLeft) as reason:
                for each in seats:
                    each.finish(None)
                if isinstance(reason, PersonLeft):
                    raise
                take_back(self.script, self.seat)

    def _store(self, record: MatchRecord) -> int:
        entrants = self._versions.entrant_records()
        entrants[self.seat] = _PERSON
        tournament = self._versions.tournament_record()._replace(size=1)
        with storage.writing(self._db) as connection:
            with connection.begin():
                writer = Writer(connection, add_tournament(connection, tournament))
                writer.enter(entrants)
            (match,) = writer.add_matches([record])
            writer.finish()
        return match

    def _show_the_end(self, record: MatchRecord, person: Person) -> None:
        game, played = self._rules, tuple(each.move for each in record.moves)
        state, steps = reach(game, Opening(record.position, played))
        seen = tuple(each for taken in steps for each in seen_by(game, taken, self.seat))
        if news := seen[len(person.history) :]:
            person.history = seen
            person.show(news, game.view(state, self.seat))
