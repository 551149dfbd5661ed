"""A strategy of the Axelrod library, in the iterated prisoner's dilemma."""

import ast
import inspect
import re
from contextlib import suppress
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import arena

_SEED_BITS = 32


class Axelrod(arena.Agent):
    """Any strategy of the Axelrod library: `axelrod:strategy=TitForTat`.

    Other options are the strategy's own, as in `axelrod:strategy=GTFT,p=0.2`.
    """

    name = "axelrod"
    games = ("dilemma",)
    _yields_name = True
    _libraries = ("arena_bridges.axelrod.library",)

    def __init__(self, strategy: str, **options: str) -> None:
        arena._require_extra("axelrod", "axelrod", self.name)
        from arena_bridges.axelrod.library import axelrod

        cls = _find(strategy)
        try:
            self._player = cls(**{key: _literal(text) for key, text in options.items()})
        except TypeError as error:
            known = ", ".join(inspect.signature(cls.__init__).parameters).removeprefix("self")
            raise arena.UsageError(
                f"{cls.__name__}: {error}", hint=f"it takes {known.strip(', ') or 'no options'}"
            ) from None
        self._opponent = axelrod.Player()
        self._rounds_asked = 0
        self._actions = axelrod.Action
        self.version_file = str(Path(axelrod.__file__).with_name("version.py"))

    def start(self, game: Any, seat: int) -> None:
        for each in (self._player, self._opponent):
            each.set_match_attributes(length=game.rounds, noise=game.noise)

    def choose(self, turn: arena.Turn) -> str:
        """A strategy may count its calls, so it is asked about an opening's rounds too."""
        if self._rounds_asked == 0:
            self._player.set_seed(turn.rng.getrandbits(_SEED_BITS))
        own, other = turn.view.played[turn.seat], turn.view.played[1 - turn.seat]
        for round_ in range(self._rounds_asked, len(own) + 1):
            if round_:
                last = self._actions[own[round_ - 1]], self._actions[other[round_ - 1]]
                self._player.update_history(*last)
                self._opponent.update_history(*reversed(last))
            action = self._player.strategy(self._opponent)
        self._rounds_asked = len(own) + 1
        return str(action)


def _find(name: str) -> Any:
    """By the name of its class or of the strategy, in any case and with any punctuation."""
    from arena_bridges.axelrod.library import axelrod

    exported = [each for each in vars(axelrod.strategies).values() if isinstance(each, type)]
    classes = [*axelrod.strategies.all_strategies, *exported]
    players = [each for each in classes if axelrod.Player in each.__mro__[1:]]
    for spell in (str, _letters):
        for attribute in ("__name__", "name"):
            for each in players:
                if spell(getattr(each, attribute)) == spell(name):
                    return each
    known = {_letters(each.__name__): each.__name__ for each in players}
    near = get_close_matches(_letters(name), known, 1)
    raise arena.UsageError(
        f"Axelrod has no strategy {name[:100]!r}",
        hint=f"did you mean {known[near[0]]}?" if near else "axelrod.all_strategies lists them",
    )


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower()) or name


def _literal(text: str) -> Any:
    """A number, a truth, a list, or an action such as `C`; or else the text."""
    from arena_bridges.axelrod.library import axelrod

    with suppress(ValueError, SyntaxError):
        return ast.literal_eval(text.capitalize() if text in ("true", "false", "none") else text)
    return axelrod.Action[text] if text in ("C", "D") else text
