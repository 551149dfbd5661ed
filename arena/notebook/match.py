"""One match, played in this process and not stored."""

import logging
import sys
from collections.abc import Sequence
from typing import Any

from arena.api.errors import ArenaError, UsageError
from arena.api.game import AnyGame
from arena.api.limits import Limits
from arena.discovery.catalog import Catalog
from arena.discovery.objects import AgentLike, GameLike, Plugins
from arena.discovery.spec import build_game
from arena.match import referee
from arena.match.steps import Opening, reach
from arena.process.fallbacks import Fallbacks
from arena.text.escaping import printable
from arena.tournament.formats.format import Pairing
from arena.tournament.plan import Entrant, Plan
from arena.tournament.positions import read_opening
from arena.tournament.resolve import resolve
from arena_db.records import MatchRecord, Row

log = logging.getLogger("arena")


class Match:
    """A finished match. A notebook shows it as a replay."""

    def __init__(self, game: AnyGame, record: MatchRecord, seed: int) -> None:
        self._record = record
        self.game = game
        self.seed = seed
        """The seed that plays it again."""
        self.agents = [result.agent for result in record.results]
        """The labels, by seat, as `payoffs` and `forfeits` are."""
        self.payoffs = [result.payoff for result in record.results]
        self.forfeits = [result.forfeit for result in record.results]
        self.ending = record.ending
        self.moves = [move.move for move in record.moves]
        """The text of every move, chance's included."""
        self.stats: list[Row] = [move._asdict() for move in record.moves]
        """For each move, the columns that the database would hold."""
        self.state: Any = reach(game, Opening(record.position, tuple(self.moves)))[0]
        """The last position."""

    def __repr__(self) -> str:
        seats = ", ".join(f"{a} {p:g}" for a, p in zip(self.agents, self.payoffs, strict=True))
        return f"<Match of {self.game.name}, {self.ending} after {len(self.moves)} plies: {seats}>"

    def _repr_html_(self) -> str:
        from arena.notebook.replay import framed_replay

        return framed_replay(self.game, self._record, repr(self)[1:-1])


def play_match(
    game: GameLike,
    agents: Sequence[AgentLike | Entrant],
    *,
    seed: int | None = None,
    limits: Limits | None = None,
    position: str | None = None,
    moves: str = "",
    plugins: Plugins = (),
) -> Match:
    """Play one match in this process, with no random opening, and store nothing.

    What the agents print is shown after the match, and a forfeit is a warning with its traceback.

    :param game: the game: `name` or `name:key=value`, or a class or an instance.
    :param agents: one for each seat, in order, given likewise or as a function of `turn`.
    :param seed: the seed of all that is random. By default a new one.
    :param limits: what each agent may spend. By default the game's budget in nodes.
    :param position: a position's text. By default the start of the game.
    :param moves: moves played from there, with spaces between them.
    :param plugins: files or folders of drop-ins to load.
    :returns: the match, with its `payoffs` and its `moves`.
    :raises UsageError: if an argument is wrong.
    :raises ArenaError: if the game fails.
    """
    terms: dict[str, Any] = {"seed": seed, "limits": limits or Limits(), "plugins": plugins}
    resolved = resolve(Plan(game, agents, opening_plies=0, isolation="none", **terms))
    rules = resolved.game
    if len(resolved.entrants) != rules.players:
        raise UsageError(
            f"a match of {rules.name} takes {rules.players} of the agents",
            hint="for a tournament, use arena.run",
        )
    resolved.prepare()
    (spec,) = resolved.specs([Pairing(1, 1, tuple(range(rules.players)))])
    record = referee.play_match(spec._replace(opening=read_opening(rules, position, moves)))
    _relay_logs(record)
    return Match(rules, record, spec.seed)


def load_game(game: GameLike, *, plugins: Plugins = ()) -> AnyGame:
    """Build a game, ready to play.

    :param game: the game, as `name` or `name:key=value`.
    :param plugins: files or folders of drop-ins to load.
    :returns: a new instance of it.
    :raises UsageError: if the name or an option is wrong.
    """
    built = build_game(Catalog(plugins).warn_of_failures().spec("game", game))
    built.prepare()
    return built


def _relay_logs(record: MatchRecord) -> None:
    fallbacks = Fallbacks()
    for seat, message, traceback, output in record.logs:
        if seat is None:
            failure = ArenaError(f"the game failed: {message}", hint="test it with arena.check")
            failure.add_note(traceback or "")
            raise failure
        agent = record.results[seat].agent
        sys.stdout.write(printable(fallbacks.relay(agent, output or ""), lines=True))
        if message:
            report = f"{agent} forfeited: {message}\n{traceback or ''}".strip()
            log.warning(printable(report, lines=True))
