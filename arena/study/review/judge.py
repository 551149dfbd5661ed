"""Judges one move. The verdict depends only on the position, the move and the settings."""

from functools import cache, lru_cache
from typing import Any, Literal, NamedTuple

from arena.api.errors import UsageError
from arena.api.game import CHANCE, AnyGame
from arena.api.traits import Trait
from arena.api.turn import Budget, Turn
from arena.discovery.catalog import Catalog
from arena.discovery.spec import Spec, build_trusted, prepared_game
from arena.match.stats import MAX_PV, path_text
from arena_db.verdicts import Verdict

# As shares of the highest payoff.
BLUNDER = 0.3
"""Short of a proof, a move is a blunder if it gives up this much."""
DECIDED = 0.6
"""Past this a game is as good as over, and no change counts."""

_REMEMBERED = 4_096


class ReviewSettings(NamedTuple):
    """The searches that judge a game, and the nodes that each search may spend."""

    game: Spec
    solver: Spec | None
    advisor: Spec
    budget: int

    @classmethod
    def for_game(cls, catalog: Catalog, spec: Spec, budget: int) -> "ReviewSettings":
        """Refuses a game in which a move has no one value."""
        game = prepared_game(spec, "referee")
        if beyond := game.traits & ~Trait.CHANCE:
            raise UsageError(
                f"can't judge the moves of {game.name}, a {beyond} game: review needs two "
                "opponents who take turns and see everything",
                hint="`arena show` replays a match",
            )
        solver = None if game.chance else catalog.experts("solve", game)[0]
        return cls(spec, solver, catalog.experts("advise", game)[0], budget)

    @property
    def rules(self) -> AnyGame:
        return prepared_game(self.game, "referee")

    def prepare(self) -> None:
        for expert in filter(None, [self.solver, self.advisor]):
            _prepare(self.game, expert)


class Opinion(NamedTuple):
    """A search's value and best path for a position."""

    value: float
    """For seat 0."""
    depth: int | None = None
    """None where the value is proven, or came from no search."""
    path: tuple[str, ...] = ()


def judge(
    settings: ReviewSettings, state: Any, move: Any, match: int, ply: int, horizon: bool
) -> Verdict:
    game = settings.rules
    sign, played = 1 if game.to_move(state) == 0 else -1, game.move_text(move)
    proof = _prove(settings, state, move)
    own, best = proof or _estimate(settings, state, move)
    value, best_value = sign * own.value + 0.0, max(sign * best.value, sign * own.value) + 0.0
    threw = _thrown(best_value, value) if proof else None
    return Verdict(
        match,
        ply,
        method="exact" if proof else "search",
        judge=(settings.solver if proof and settings.solver else settings.advisor).text,
        budget=settings.budget,
        depth=None if proof else best.depth,
        value=value,
        best=best.path[0] if best_value > value else played,
        best_value=best_value,
        line=path_text(list(best.path)) if best_value > value else None,
        blunder=threw is not None if proof else _is_costly(game, best_value, value),
        threw=threw,
        horizon=horizon,
    )


def _prove(settings: ReviewSettings, state: Any, move: Any) -> tuple[Opinion, Opinion] | None:
    """The exact worth of the move and of the best one, if the solver finishes in time."""
    game = settings.rules
    if settings.solver is None:
        return None
    after, budget = game.play(state, move), Budget(settings.budget)
    best = _ask(settings.game, settings.solver, state, budget)
    if best and best.path[0] == game.move_text(move):
        return best, best
    own = _ask(settings.game, settings.solver, after, budget)
    if own and own.value * (1 if game.to_move(state) == 0 else -1) >= game.payoff_range[1]:
        return own, own  # Nothing could be better.
    return (own, best) if own and best else None


def _estimate(settings: ReviewSettings, state: Any, move: Any) -> tuple[Opinion, Opinion]:
    """The likely worth of the move, and of the one that a deeper search prefers."""
    game, budget = settings.rules, Budget(settings.budget)
    advice = _evaluate(settings, state, budget)
    rival = next((m for m in game.moves(state) if (game.move_text(m),) == advice.path[:1]), move)
    if rival == move:
        return advice, advice
    futures = game.play(state, move), game.play(state, rival)
    own, best = (_evaluate(settings, future, budget) for future in futures)
    # An evaluation swings from odd depths to even, so the two are compared at one depth.
    if own.depth and best.depth and own.depth != best.depth:
        budget = Budget(settings.budget, min(own.depth, best.depth))
        own, best = (_evaluate(settings, future, budget) for future in futures)
    return own, advice._replace(value=best.value)


def _evaluate(settings: ReviewSettings, state: Any, budget: Budget) -> Opinion:
    """The advisor's opinion. A chance node shares the budget among its outcomes."""
    game = settings.rules
    if game.is_over(state) or game.to_move(state) != CHANCE:
        opinion = _ask(settings.game, settings.advisor, state, budget)
        return opinion or Opinion(game.evaluate(state, 0))
    outcomes, weights = game.moves(state), game.weights(state)
    if not (share := ((budget.nodes or 0) - 1) // len(outcomes)):
        return Opinion(game.evaluate(state, 0))
    budget = budget._replace(nodes=share)
    opinions = [_evaluate(settings, game.play(state, outcome), budget) for outcome in outcomes]
    mean = sum(w * each.value for w, each in zip(weights, opinions, strict=True)) / sum(weights)
    return Opinion(mean, min((each.depth for each in opinions if each.depth), default=None))


@lru_cache(_REMEMBERED)
def _ask(spec: Spec, expert: Spec, state: Any, budget: Budget) -> Opinion | None:
    """A new instance answers each question, so no verdict depends on the ones before it."""
    game = prepared_game(spec, "referee")
    if game.is_over(state):
        return Opinion(game.payoffs(state)[0])
    agent, turn = expert.build(), Turn.at(game, state, budget)
    agent.start(game, turn.seat)
    move, stats = agent.choose(turn), turn.stats
    if stats.value is None:
        return None
    path = list(stats.pv or [move])[:MAX_PV]
    are_texts = isinstance(path[0], str) and path[0] not in turn.moves
    texts = tuple(path if are_texts else map(game.move_text, path))
    depth = stats.depth if stats.ends_in is None else None
    return Opinion(stats.value if turn.seat == 0 else -stats.value, depth, texts)


@cache
def _prepare(game: Spec, expert: Spec) -> None:
    build_trusted(expert).prepare(prepared_game(game, "referee"))


def _thrown(best: float, played: float) -> Literal["win", "draw"] | None:
    if best > 0 >= played:
        return "win"
    return "draw" if best == 0 > played else None


def _is_costly(game: AnyGame, best: float, played: float) -> bool:
    top = game.payoff_range[1]
    return min(best / top, DECIDED) - max(played / top, -DECIDED) >= BLUNDER
