"""Runs an agent's search in one position, and records its tree."""

from dataclasses import replace
from typing import Any, NamedTuple

from arena.api.errors import ArenaError, UsageError
from arena.api.game import AnyGame
from arena.api.limits import Limits, check_number, is_timed
from arena.api.trace import MAX_LEVELS, MAX_NODES, read_trace
from arena.api.turn import RESIGN
from arena.discovery.catalog import Catalog
from arena.discovery.objects import AgentLike, GameLike, Plugins
from arena.discovery.spec import prepared_game
from arena.match.stats import named
from arena.match.steps import reach
from arena.process.isolation import Isolation
from arena.study.analysis import Analyst
from arena.study.explanation.tree import SearchTree, list_nodes
from arena.tournament.positions import read_opening

LIMIT = 200
"""The nodes shown by default."""

_LEAST_DEPTH = 2
_DEFAULT_NODES = 10 * MAX_NODES  # For an agent that pays no heed to depth.


class Explanation(SearchTree):
    """A search's last finished depth. A notebook shows it as a diagram."""

    __slots__ = ()

    def _repr_svg_(self) -> str:
        from arena.study.explanation.diagram import svg

        return svg(self)


class Searched(NamedTuple):
    explanation: Explanation
    game: AnyGame
    root: Any
    """The state that was searched."""


def explain(
    game: GameLike,
    agent: AgentLike,
    *,
    position: str | None = None,
    moves: str = "",
    limits: Limits | None = None,
    limit: int = LIMIT,
    seed: int = 0,
    isolation: Isolation | None = None,
    plugins: Plugins = (),
) -> Explanation:
    """Record the tree that an agent searches in one position.

    :param game: the game: `name` or `name:key=value`, or a class or an instance.
    :param agent: the agent, given likewise or as a function of `turn`.
    :param position: a position's text. By default the start of the game.
    :param moves: moves played from there, with spaces between them.
    :param limits: what the agent may spend. By default it searches as deep as can be shown whole.
    :param limit: the most nodes to keep in the tree.
    :param seed: the seed of all that is random.
    :param isolation: where the agent runs. By default only a drop-in has a process of its own.
    :param plugins: files or folders of drop-ins to load.
    :returns: the move, the best path and the tree of the last depth that the search finished.
    :raises UsageError: if an argument is wrong, the game is not one of MAX and MIN, or the agent
        records no trace.
    :raises ArenaError: if the agent fails.
    """
    return search(game, agent, position, moves, limits, limit, seed, isolation, plugins).explanation


def search(
    game: GameLike,
    agent: AgentLike,
    position: str | None = None,
    moves: str = "",
    limits: Limits | None = None,
    limit: int = LIMIT,
    seed: int = 0,
    isolation: Isolation | None = None,
    plugins: Plugins = (),
) -> Searched:
    """As `explain`, with the game and the position that a page draws its boards from."""
    check_number("limit", limit, 1, MAX_NODES)
    catalog = Catalog(plugins, sandboxed=isolation == "sandbox").warn_of_failures()
    spec, limits = catalog.spec("game", game), limits or Limits()
    rules = prepared_game(spec, "referee")
    if rules.traits:
        raise UsageError(
            f"{rules.name} is a {rules.traits} game, whose tree is not one of MAX and MIN",
            hint="try `arena analyse`",
        )
    player, opening = catalog.player(agent, rules), read_opening(rules, position, moves)
    state, _ = reach(rules, opening)
    if not (limits.depth or limits.nodes or is_timed(limits)):
        depth = _fitting_depth(rules, state, limit)
        has_own = catalog.settings(player).get("depth") is not None
        limits = replace(limits, depth=None if has_own else depth, nodes=_DEFAULT_NODES)
    analyst = Analyst(spec, player, limits, seed=seed, isolation=isolation)
    reply = analyst.ask(opening, traced=True)
    if reply.move is RESIGN:
        raise UsageError(f"{player.text} resigns here", hint="give an earlier position")
    stats = named(reply.stats)
    try:
        root = read_trace(reply.trace)
    except ValueError as error:
        raise ArenaError(f"{player.text} sent a malformed trace: {error}") from None
    if root is None and stats["depth"] == 0 and (stats["nodes"] or 0) > 1:
        raise UsageError(f"{player.text} finished no depth", hint="raise --nodes or --move-time")
    if root is None:
        tracing = " or ".join(dict.fromkeys(r.name for r in catalog.experts("compare", rules)))
        raise UsageError(
            f"{player.text} records no trace of its search",
            hint=f"explain {tracing}, a subclass, or a drop-in that searches with turn.game.play",
        )
    move = rules.move_text(reply.move)
    path = stats["pv"] or [move]
    found = move, path, stats["depth"], root.nodes, root.prunings
    explanation = Explanation(spec.text, player.text, *found, list_nodes(root, path, limit))
    return Searched(explanation, rules, state)


def _fitting_depth(game: AnyGame, state: Any, limit: int) -> int:
    """To the end of a small game, such as an exercise; else as deep as `limit` nodes reach."""
    level, size, fitting = [state], 1, _LEAST_DEPTH
    for depth in range(1, MAX_LEVELS):
        branches = [(each, game.moves(each)) for each in level if not game.is_over(each)]
        size += sum(len(moves) for _, moves in branches)
        if size > MAX_NODES:
            return fitting
        if size <= limit:
            fitting = max(fitting, depth)
        level = [game.play(each, move) for each, moves in branches for move in moves]
    return MAX_LEVELS - 1 if all(map(game.is_over, level)) else fitting
