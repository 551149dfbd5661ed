"""Asking an agent about a position."""

import math
import sys
from typing import Any

from arena.api.errors import ArenaError, UsageError
from arena.api.game import CHANCE, AnyGame, legal_moves
from arena.api.limits import Limits, settle_limits
from arena.api.turn import RESIGN
from arena.discovery.catalog import Catalog
from arena.discovery.objects import AgentLike, GameLike, Plugins
from arena.discovery.spec import Spec, build_trusted, prepared_game
from arena.match.clock import Clock
from arena.match.player import MoveRequest, Seeds
from arena.match.referee import take_seat
from arena.match.seats import MoveReply
from arena.match.spec import ResolvedEntrant, derive_seed
from arena.match.stats import NO_STATS, named, path_text
from arena.match.steps import Opening, movers, reach, seen_by
from arena.process.deadline import Allowance
from arena.process.fallbacks import Fallbacks
from arena.process.forfeit import Forfeit, Resignation
from arena.process.isolation import Isolation
from arena.text.commands import join_command
from arena.text.escaping import printable
from arena.tournament.positions import read_opening
from arena_db.records import Row


def analyse(
    game: GameLike,
    agent: AgentLike,
    *,
    position: str | None = None,
    moves: str = "",
    limits: Limits | None = None,
    seed: int = 0,
    plugins: Plugins = (),
) -> Row:
    """Ask an agent for its move in one position.

    :param game: the game: `name` or `name:key=value`, or a class or an instance.
    :param agent: the agent, given likewise or as a function of `turn`.
    :param position: a position's text. By default the start of the game.
    :param moves: moves played from there, with spaces between them.
    :param limits: what the agent may spend. By default the game's budget in nodes.
    :param seed: the seed of all that is random.
    :param plugins: files or folders of drop-ins to load.
    :returns: a dict of `move`, `seconds` and each field of `Stats`.
    :raises UsageError: if a name, an option, the position or a move is wrong.
    :raises ArenaError: if the agent crashes, runs out of time or makes an illegal move.
    """
    catalog = Catalog(plugins).warn_of_failures()
    analyst = Analyst.find(catalog, game, agent, limits or Limits(), seed=seed)
    return analyst.analyse(read_opening(analyst.game, position, moves))


class Analyst:
    """Asks one agent about positions. Each question goes to a new instance of it.

    An installed agent runs in this process with no watchdog, and a drop-in in its own.
    """

    def __init__(
        self,
        game: Spec,
        agent: Spec,
        limits: Limits,
        *,
        seed: int = 0,
        isolation: Isolation | None = None,
    ) -> None:
        self.game: AnyGame = prepared_game(game, "referee")
        if not agent.source.is_drop_in:
            build_trusted(agent).prepare(self.game)
        self._game_spec, self._fallbacks = game, Fallbacks()
        self._entrant = ResolvedEntrant(agent.text, agent, settle_limits(self.game, limits))
        self._seeds = Seeds(*(derive_seed(seed, use) for use in Seeds._fields))
        self._isolation: Isolation = isolation or ("process" if agent.is_untrusted else "none")
        self._is_patient = self._isolation == "none" and not limits.watchdog

    @classmethod
    def find(
        cls, catalog: Catalog, game: GameLike, agent: AgentLike, limits: Limits, **terms: Any
    ) -> "Analyst":
        spec = catalog.spec("game", game)
        return cls(spec, catalog.player(agent, prepared_game(spec, "referee")), limits, **terms)

    def analyse(self, opening: Opening) -> Row:
        reply = self.ask(opening)
        stats, (seconds, _, _) = named(reply.stats), reply.timing
        return {"move": self.text_of(reply), **stats, "seconds": seconds}

    def text_of(self, reply: MoveReply) -> str:
        return RESIGN.value if reply.move is RESIGN else self.game.move_text(reply.move)

    def ask(self, opening: Opening, *, seat: int | None = None, traced: bool = False) -> MoveReply:
        """The answer of the seat to move; at a simultaneous node, of `seat` or else the first."""
        game, clock = self.game, Clock(self._entrant.limits)
        state, steps = reach(game, opening)
        seat = seat_to_move(game, state) if seat is None else seat
        moves = legal_moves(game, state, seat)
        news = [(mover, text) for taken in steps for mover, text in seen_by(game, taken, seat)]
        request = MoveRequest(game.view(state, seat), moves, news, clock.budget, traced)
        allowance = Allowance(math.inf, "") if self._is_patient else clock.allowance
        agent_seat = take_seat(self._game_spec, self._entrant, self._isolation)
        try:
            agent_seat.start(seat, self._seeds)
            reply = agent_seat.choose(request, allowance)
        except Resignation:
            reply = MoveReply(RESIGN, NO_STATS, (0.0, 0.0, 0.0))
        except Forfeit as failure:
            message = failure.advised(self._entrant.agent.advice_if_late)
            raise ArenaError(f"{self._entrant.label} failed: {message}") from None
        finally:
            output = self._fallbacks.relay(self._entrant.label, agent_seat.finish(None) or "")
            sys.stderr.write(printable(output, lines=True))
        return reply


def flags_for(opening: Opening) -> str:
    """A position as a command line gives it."""
    position = [] if opening.position is None else ["--position", opening.position]
    return join_command([*position, "--moves", path_text(list(opening.moves)) or ""])


def seat_to_move(game: AnyGame, state: Any) -> int:
    """Refuses a position in which no agent has a choice to make."""
    if game.is_over(state):
        payoffs = ", ".join(f"{payoff:g}" for payoff in game.payoffs(state))
        raise UsageError(
            f"the game is over here (payoffs {payoffs})", hint="give an earlier position"
        )
    seat = movers(game, state)[0]
    if seat == CHANCE:
        outcomes = " ".join(map(game.move_text, game.moves(state)[:8]))
        raise UsageError(
            "chance moves next here", hint=f"add its outcome to --moves, such as {outcomes}"
        )
    return seat
