"""The `cfr` agent, which plays a trained strategy, and the cache of trained strategies."""

import inspect
import json
import os
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import arena
from arena import Trait
from arena_agents.equilibrium.cfr.sequences import SequenceForm, Untrainable, set_name

if TYPE_CHECKING:
    from arena_agents.equilibrium.cfr.training import Strategy

MAX_ITERATIONS = 100_000

_loaded: dict[Path, "Strategy"] = {}


def cache_file(game: arena.Game[Any, Any], iterations: int) -> Path:
    """The strategy's file, named by a hash of the options, the game's code and CFR's code."""
    terms = game.name, game.rules_version, sorted(vars(game).items()), iterations
    sources = list(Path(__file__).parent.glob("*.py"))
    for kind in type(game).__mro__:
        with suppress(TypeError, OSError):  # A class may have no file.
            if issubclass(kind, arena.Game):
                sources.append(Path(inspect.getfile(kind)))
    digest = arena.hash_source(filter(Path.is_file, sources), salt=repr(terms))
    return arena.cache_dir() / "cfr" / f"{digest[:24]}.json"


def strategy_for(game: arena.Game[Any, Any], iterations: int) -> "Strategy":
    """The strategy from memory, the cache or training. An unwritable cache only costs time."""
    path = cache_file(game, iterations)
    if path not in _loaded:
        try:
            _loaded[path] = json.loads(path.read_bytes())
        except (OSError, ValueError):
            from arena_agents.equilibrium.cfr.training import Trainer

            _loaded[path] = Trainer(SequenceForm(game)).train(iterations)
            with suppress(OSError):
                path.parent.mkdir(parents=True, exist_ok=True)
                partial = path.with_suffix(f".{os.getpid()}")
                partial.write_text(json.dumps(_loaded[path]), encoding="ascii")
                partial.replace(path)
    return _loaded[path]


class CFR(arena.Agent):
    """Plays a near-equilibrium of a small hidden-information game, found beforehand by CFR+.

    `iterations` is the length of the training, which is off the clock and cached.
    """

    name = "cfr"
    plays = ~Trait.CONTINUOUS

    def __init__(self, iterations: int = 2_000) -> None:
        if not 1 <= iterations <= MAX_ITERATIONS:
            raise ValueError(f"iterations runs from 1 to {MAX_ITERATIONS}")
        self.iterations = iterations
        self.strategy: Strategy = {}

    @classmethod
    def objection(cls, game: arena.Game[Any, Any]) -> str | None:
        if not (game.hidden or game.simultaneous):
            return "nothing in it is hidden, so use a tree search"
        try:
            SequenceForm(game)
        except Untrainable as reason:
            return str(reason)
        return None

    def prepare(self, game: arena.Game[Any, Any]) -> None:
        self.strategy = strategy_for(game, self.iterations)

    def start(self, game: arena.Game[Any, Any], seat: int) -> None:
        self.prepare(game)

    def choose(self, turn: arena.Turn) -> Any:
        if not self.strategy:
            self.prepare(turn.game)
        name = set_name(turn.seat, turn.view)
        if name not in self.strategy:
            raise arena.ArenaError(
                f"cfr never met the view {name}", hint="equal views need equal reprs"
            )
        probabilities, turn.stats.value = self.strategy[name]
        move = turn.rng.choices(turn.moves, probabilities)[0]
        turn.stats.nodes, turn.stats.depth, turn.stats.pv = 1, 0, [move]
        return move
