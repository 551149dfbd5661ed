"""Finds the syntax tree of a function that is already defined."""

import ast
import dis
import linecache
import re
import warnings
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from types import CodeType
from typing import Any

from arena.kernel.jit.trees import copy_of, walk
from arena.text.source import read_source, shipped_definitions

Definition = ast.FunctionDef | ast.Lambda

_TIMED_CELL = re.compile(r"get_ipython\(\)\.run_cell_magic(\('time', .*\))$")
_JUMPS = {*dis.hasjrel, *dis.hasjabs}
# A notebook compiles a cell a statement at a time, which changes how some calls are set up.
_IGNORED = {"PUSH_NULL", "EXTENDED_ARG", "NOP"}
_ALIKE = {"LOAD_METHOD": "LOAD_ATTR"}


class NotCompilable(Exception):
    """Some code can't be compiled. The message says why, and what would compile."""

    file: str = ""
    line: int = 0

    def at(self, file: str, line: int) -> "NotCompilable":
        """Give it a place, unless it has one."""
        if not self.file:
            self.file, self.line = file, line
        return self


def definition_of(code: CodeType) -> Definition:
    """A fresh copy of the tree that this code was compiled from."""
    if code in shipped_definitions:
        shipped: Definition = copy_of(shipped_definitions[code])
        return shipped
    for text in _texts(code.co_filename):
        with suppress(SyntaxError, ValueError):
            for node, compiled in _functions(text):
                if compiled.co_firstlineno == code.co_firstlineno and _is_same(compiled, code):
                    definition: Definition = copy_of(node)
                    return definition
    raise NotCompilable(
        f"the source of {code.co_name} is missing or has changed; define it in a file or a notebook"
    ).at(code.co_filename, code.co_firstlineno)


def _texts(file: str) -> Iterator[str]:
    yield read_source(Path(file))
    yield "".join(linecache.getlines(file))
    if file == "<timed exec>":  # IPython keeps a cell under `%%time` only as this call's argument.
        cells = ["".join(linecache.getlines(name)) for name in list(linecache.cache)]
        for timed in filter(None, map(_TIMED_CELL.match, reversed(cells))):
            yield ast.literal_eval(timed[1])[-1]


@lru_cache(maxsize=32)
def _functions(text: str) -> list[tuple[Definition, CodeType]]:
    """Each function of a file, with its code."""
    with warnings.catch_warnings(action="ignore"):  # Python gave them when it loaded the file.
        tree = ast.parse(text)
        module = compile(tree, "", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True)
    nodes: dict[tuple[str, int], list[Definition]] = {}
    for node in walk(tree):
        if isinstance(node, ast.FunctionDef):
            first = min([node.lineno, *(each.lineno for each in node.decorator_list)])
            nodes.setdefault((node.name, first), []).append(node)
        elif isinstance(node, ast.Lambda):
            nodes.setdefault(("<lambda>", node.lineno), []).append(node)
    found = [(nodes.get((each.co_name, each.co_firstlineno), []), each) for each in _codes(module)]
    return [(alike[0], code) for alike, code in found if len(alike) == 1]


def _codes(code: CodeType) -> Iterator[CodeType]:
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield constant
            yield from _codes(constant)


def _is_same(one: CodeType, other: CodeType) -> bool:
    return one == other or _instructions(one) == _instructions(other)


def _instructions(code: CodeType) -> list[Any]:
    def argument(instruction: dis.Instruction) -> Any:
        if isinstance(instruction.argval, CodeType):
            return _instructions(instruction.argval)
        return None if instruction.opcode in _JUMPS else instruction.argval

    return [
        (_ALIKE.get(each.opname, each.opname), argument(each))
        for each in dis.get_instructions(code)
        if each.opname not in _IGNORED
    ]
