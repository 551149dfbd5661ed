"""Turns a submission in a course's own signature into an agent, by the course's adapter."""

import ast
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from types import ModuleType
from typing import Any

from arena.api.agent import Agent
from arena.api.errors import ArenaError
from arena.discovery.entry import likely_files
from arena.discovery.forbidding import check_imports
from arena.discovery.home import home_of
from arena.discovery.sources import Source
from arena.text.source import compile_source, hash_source, read_source

NOT_DEFINED = "it does not define"


class _NotDefined(ArenaError, AttributeError):
    """It is an AttributeError, so that an adapter may ask with `hasattr`."""


class Submission:
    """What `adapt` is given: the names at the top of a student's files, as its attributes.

    Only a file that defines a name which is asked for is run.
    """

    def __init__(self, source: Source) -> None:
        self._source = source
        self._files = likely_files(source)
        self._imported: list[Path] = []

    def __getattr__(self, name: str) -> Any:
        for file in (*self._imported, *self._files):
            if _defines(file, name):
                if file not in self._imported:
                    check_imports(self._source, [file])
                    self._imported.append(file)
                if hasattr(module := home_of(self._source).import_file(file), name):
                    return getattr(module, name)
        raise _NotDefined(f"{NOT_DEFINED} {name}, which the course's adapter needs")


def adapted(source: Source) -> tuple[type[Agent], list[Path]]:
    """The agent's class, and the submission's files that the adapter used."""
    submission, file = Submission(source), Path(source.interface.adapter)
    # A process that the agent spawns must arrive at the same name.
    identity = hash_source([], salt=ascii([source.origin, source.stamp]))
    module = ModuleType(f"arena_adapter_{identity[:12]}")
    module.__file__, sys.modules[module.__name__] = str(file), module
    exec(compile_source(file), vars(module))
    if not callable(adapt := getattr(module, "adapt", None)):
        raise ArenaError(f"the adapter {file.name} has no function adapt(submission)")
    made = adapt(submission)
    if isinstance(made, type) and issubclass(made, Agent):
        return made, submission._imported
    if isinstance(made, type) or not callable(made):
        raise ArenaError(
            f"adapt in {file.name} returned {made!r:.60}",
            hint="return a function of `turn`, or a subclass of arena.Agent",
        )
    return type("Adapted", (Agent,), {"choose": staticmethod(made)}), submission._imported


def _defines(file: Path, name: str) -> bool:
    code = read_source(file)
    try:
        return name in code and name in _bound_names(ast.parse(code).body)
    except (SyntaxError, ValueError):
        return True  # It is then run, and its error is shown.


def _bound_names(statements: Sequence[ast.AST]) -> Iterator[str]:
    for node in statements:
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            yield node.name
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            yield node.id
        elif isinstance(node, ast.alias) and node.asname:
            yield node.asname
        else:
            yield from _bound_names(list(ast.iter_child_nodes(node)))
