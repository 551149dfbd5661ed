"""Loads a game from OpenSpiel, or says why it can't be played here.

Run as a script, it tries out the game that is named, so that a native crash ends only itself.
"""

import os
import re
import subprocess
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from difflib import get_close_matches
from functools import cache
from importlib import import_module
from random import Random
from typing import Any, NamedTuple

import pyspiel

_SAMPLE_PLIES = 300
_HIDDEN_SAMPLE_PLIES = 40  # No search plays these out, and a bridge deal takes seconds to score.
_TRIAL_SECONDS = 30
_IN_PYTHON = ("python_", "chat_game")


class Loaded(NamedTuple):
    game: Any
    branching: list[int]
    """The number of legal actions at each node of a seeded random match, or of its beginning."""


def game_text(game: str, parameters: Mapping[str, str]) -> str:
    """OpenSpiel's own way to write a game: `go(board_size=9,komi=6.5)`."""
    pairs = [f"{key}={value}" for key, value in parameters.items()]
    if "(" in game:  # It was written that way, and split at its commas as if they were ours.
        return ",".join([game, *pairs])
    return f"{game}({','.join(pairs)})"


@cache
def load(text: str) -> Loaded:
    """Load a game. Raises ValueError if there is no such game, or if it can't be refereed."""
    if not text.endswith(")") or text.count("(") != text.count(")"):
        raise ValueError("its brackets don't match; write game=NAME,KEY=VALUE")
    if text.partition("(")[2] != ")":
        _try_in_subprocess(text)
    return _load_here(text)


def _load_here(text: str) -> Loaded:
    if any(prefix in text for prefix in _IN_PYTHON):
        import_module("open_spiel.python.games")  # It takes seconds, so only on demand.
    try:
        with _silenced():
            game = pyspiel.load_game(*_typed(pyspiel.game_parameters_from_string(text)))
            _check_kind(game)
            return Loaded(game, list(_branching(game)))
    except (RuntimeError, LookupError, TypeError) as error:
        if "action structs only" in str(error):
            raise ValueError("it has no list of legal moves; choose another game") from None
        cause = re.sub(r"^\S+:\d+ ", "", " ".join(str(error).split()))[:200].rstrip(".")
        raise ValueError(f"OpenSpiel fails on it ({cause}); check its parameters") from None


def _typed(given: dict[str, Any]) -> tuple[str, dict[str, Any]]:
    """The name and the parameters. OpenSpiel takes neither `6` for 6.0 nor `1` for a string."""
    name = given.pop("name", "")
    kinds = {kind.short_name: kind for kind in pyspiel.registered_games()}
    if name not in kinds:
        nearest = get_close_matches(name.lower(), kinds, n=1)
        hint = f"did you mean {nearest[0]!r}?" if nearest else "see pyspiel.registered_names()"
        raise ValueError(f"OpenSpiel has no game {name[:60]!r}; {hint}")
    defaults = kinds[name].parameter_specification
    for key, value in given.items():
        if key not in defaults:
            choices = ", ".join(defaults) or "none"
            raise ValueError(f"{name} has no parameter {key[:60]!r}; it has {choices}")
        if isinstance(defaults[key], float | str) and isinstance(value, int):
            given[key] = type(defaults[key])(value)
    return name, given


def _check_kind(game: Any) -> None:
    kind = game.get_type()
    if kind.dynamics == pyspiel.GameType.Dynamics.MEAN_FIELD:
        fault = "it is a mean-field game, with a crowd in place of seats"
    elif kind.chance_mode == pyspiel.GameType.ChanceMode.SAMPLED_STOCHASTIC:
        fault = "its chance is drawn inside OpenSpiel, so no match could be repeated"
    else:
        return
    raise ValueError(f"{fault}; choose another game")


def _branching(game: Any) -> Iterator[int]:
    state, rng = game.new_initial_state(), Random(0)
    is_hidden = game.get_type().information == pyspiel.GameType.Information.IMPERFECT_INFORMATION
    for _ in range(_HIDDEN_SAMPLE_PLIES if is_hidden else _SAMPLE_PLIES):
        if state.is_terminal():
            return
        if state.is_simultaneous_node():
            menus = [state.legal_actions(seat) for seat in range(game.num_players())]
            state.apply_actions([rng.choice(menu or [pyspiel.INVALID_ACTION]) for menu in menus])
        else:
            menus = [state.legal_actions()]
            state.apply_action(rng.choice(menus[0]))
        yield sum(map(len, menus))


def _try_in_subprocess(text: str) -> None:
    """Load the game in a child first: many check no parameter, and abort or hang on -1 rows."""
    command = [sys.executable, "-P", __file__, text]
    try:
        trial = subprocess.run(command, capture_output=True, timeout=_TRIAL_SECONDS)
    except subprocess.TimeoutExpired:
        raise ValueError("OpenSpiel hangs on these parameters; choose others") from None
    if trial.returncode:
        raise ValueError("OpenSpiel crashes on these parameters; choose others")


@contextmanager
def _silenced() -> Iterator[None]:
    """Discard standard error, where OpenSpiel prints each error that it also raises."""
    kept, sink = os.dup(2), os.open(os.devnull, os.O_WRONLY)
    os.dup2(sink, 2)
    try:
        yield
    finally:
        os.dup2(kept, 2)
        os.close(kept)
        os.close(sink)


if __name__ == "__main__":
    with suppress(ValueError):  # The caller will get the same error, and report it.
        _load_here(sys.argv[1])
