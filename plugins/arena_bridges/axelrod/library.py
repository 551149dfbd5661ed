"""Axelrod's strategies, imported without the rest of that library.

`import axelrod` takes over ten times as long, mostly to build every meta strategy several times for
its lists, and starts threads that prevent a fork. That import still works beside this one.
"""

import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from importlib.util import find_spec, module_from_spec
from types import ModuleType
from typing import Any

_NAME = "axelrod"


@contextmanager
def bare_package() -> Iterator[Any]:
    """Within the block `axelrod` is a new package, with its strategies and what they import."""
    whole = _take_modules()
    try:
        with warnings.catch_warnings(action="ignore"):
            package: Any = _empty_package(_NAME)
            package.Action = import_module("axelrod.action").Action
            package._module_random = import_module("axelrod.random_").RandomGenerator()
            package.Player = import_module("axelrod.player").Player
            package.Classifiers = import_module("axelrod.classifier").Classifiers
            _import_without_pandas("axelrod.interaction_utils")
            package.strategies = _empty_package("axelrod.strategies")
            for name in ("_strategies", "meta"):
                module = import_module(f"axelrod.strategies.{name}")
                vars(package.strategies).update(_public(module))
            yield package
    finally:
        _take_modules()
        sys.modules.update(whole)


def _empty_package(name: str) -> ModuleType:
    spec = find_spec(name)
    assert spec is not None
    sys.modules[name] = module_from_spec(spec)
    return sys.modules[name]


def _import_without_pandas(name: str) -> None:
    """It needs pandas only to read files, and pandas starts a thread."""
    stand_in = ModuleType("pandas")
    sys.modules.setdefault("pandas", stand_in)
    try:
        import_module(name)
    finally:
        if sys.modules["pandas"] is stand_in:
            del sys.modules["pandas"]


def _public(module: ModuleType) -> dict[str, Any]:
    return {name: value for name, value in vars(module).items() if not name.startswith("_")}


def _take_modules() -> dict[str, ModuleType]:
    names = [name for name in sys.modules if name.partition(".")[0] == _NAME]
    return {name: sys.modules.pop(name) for name in names}


with bare_package() as axelrod:
    pass
