"""Pickles an object with cloudpickle: the user's own code by value, and libraries by name."""

import io
import marshal
import site
import sys
import sysconfig
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, cached_property, lru_cache
from pkgutil import resolve_name
from types import CodeType, ModuleType
from typing import Any

import cloudpickle

from arena.discovery.importer import COPIED
from arena.discovery.libraries import added_site_packages, installed_modules
from arena.discovery.objects import loading

PROTOCOL = 4
CACHED_FUNCTION = type(cache(len))

_GLOBAL_GENERATORS = {"random": "_inst", "numpy.random.mtrand": "_rand"}
"""`from random import choice` holds one of these, and a copy of it would never be seeded."""
KEPT_OF_A_MODULE = ("__file__", "__path__", "__package__")
_WITH_STATE_SETTER = 6


class Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    """cloudpickle knows a class by its identity, and so would load a copy over the user's own
    class. Here it is known by `digest_of`."""

    def __init__(self, file: io.BytesIO, digest_of: Callable[[type], str]) -> None:
        super().__init__(file, PROTOCOL)
        self._digest_of = digest_of

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, type) and is_copied(value):
            make, arguments, attributes, _, _, fill = super().reducer_override(value)
            module = COPIED + self._digest_of(value)
            untracked = (*arguments[:-2], None, None)
            made = loading.empty_class, (module, value.__name__, make, untracked)
            return *made, (module, fill, attributes), None, None, loading.fill_class
        return _own_reduction(value) or super().reducer_override(value)


def dumps(value: object, digest_of: Callable[[type], str] = repr) -> bytes:
    Pickler(file := io.BytesIO(), digest_of).dump(value)
    return file.getvalue()


def is_copied(definition: Any) -> bool:
    """Whether a class or a function is pickled by value."""
    reduced = cloudpickle.Pickler(io.BytesIO()).reducer_override(definition)
    return reduced is not NotImplemented and len(reduced) == _WITH_STATE_SETTER


def reduction(value: Any) -> Any:
    """What pickle makes of an object that is no class and no function."""
    reducer = Pickler.dispatch_table.get(type(value))
    return _own_reduction(value) or (reducer(value) if reducer else value.__reduce_ex__(PROTOCOL))


def _own_reduction(value: Any) -> tuple[Any, ...] | None:
    """For what cloudpickle refuses, or copies wrongly for this purpose."""
    if isinstance(value, CodeType):  # cloudpickle drops the file's name.
        return marshal.loads, (marshal.dumps(value),)
    if isinstance(value, CACHED_FUNCTION) and is_copied(value.__wrapped__):
        terms = value.cache_parameters()
        return _cached, (value.__wrapped__, terms["maxsize"], terms["typed"])
    if isinstance(value, cached_property):
        return cached_property, (value.func,), {"attrname": value.attrname}
    if isinstance(value, ModuleType) and _is_users(value):
        members = vars(value).items()
        kept = {key: each for key, each in members if key[:2] != "__" or key in KEPT_OF_A_MODULE}
        return ModuleType, (value.__name__,), kept
    for module, name in _GLOBAL_GENERATORS.items():
        if module in sys.modules and value is getattr(sys.modules[module], name):
            return resolve_name, (f"{module}:{name}",)
    return None


def _cached(function: Callable[..., Any], maxsize: int | None, typed: bool) -> Any:
    return lru_cache(maxsize, typed)(function)


@contextmanager
def copying_users_modules() -> Iterator[None]:
    """Within the block, what the user's own modules define is pickled by value."""
    already = cloudpickle.list_registry_pickle_by_value()
    own = [
        module
        for name, module in list(sys.modules.items())
        if type(module) is ModuleType and name not in already
        if vars(module).get("__name__") == name and _is_users(module)
    ]
    for module in own:
        cloudpickle.register_pickle_by_value(module)
    try:
        yield
    finally:
        for module in own:
            cloudpickle.unregister_pickle_by_value(module)


def _is_users(module: ModuleType) -> bool:
    name, file = module.__name__, str(vars(module).get("__file__"))
    if name.partition(".")[0] in ("arena", "arena_db", *installed_modules()):
        return False
    is_source = file.endswith(".py") and not file.startswith(_library_folders())
    return is_source or name.startswith(COPIED)


@cache
def _library_folders() -> tuple[str, ...]:
    usual = sysconfig.get_path("stdlib"), site.getusersitepackages(), *site.getsitepackages()
    return *usual, *map(str, added_site_packages())
