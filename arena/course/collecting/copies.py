"""Compares code apart from its comments and layout, and then apart from its names too."""

import ast
import builtins
import re
import warnings
from collections.abc import Iterator, Sequence
from pathlib import Path

from arena.text.source import read_source

_COMMENT = re.compile(r"/\*.*?\*/|(?://|#(?!include|define))[^\n]*", re.DOTALL)
_TOKEN = re.compile(r"\w+|\S")
_NAME_FIELDS = {ast.Name: "id", ast.arg: "arg", ast.keyword: "arg", ast.FunctionDef: "name"}
_NAME_FIELDS |= {ast.Attribute: "attr"}


def without_layout(file: Path) -> str:
    if (tree := parsed(file)) is None:
        return " ".join(_tokens(file))
    return ast.dump(tree)


def shapes(files: Sequence[Path]) -> frozenset[str]:
    """Each function and statement of these files, with its own names numbered as they come."""
    trees = {file: parsed(file) for file in files}
    nodes = [node for tree in trees.values() if tree for node in ast.walk(tree)]
    own = {node.name for node in nodes if isinstance(node, ast.FunctionDef)}
    own |= {n.attr for n in nodes if isinstance(n, ast.Attribute) and isinstance(n.ctx, ast.Store)}
    for cls in (node for node in nodes if isinstance(node, ast.ClassDef)):
        targets = [t for each in cls.body if isinstance(each, ast.Assign) for t in each.targets]
        own |= {each.id for each in targets if isinstance(each, ast.Name)}
    found = set()
    for file, tree in trees.items():
        if tree is None:
            numbers: dict[str, int] = {}
            words = (
                numbers.setdefault(w, len(numbers)) if w.isidentifier() else w
                for w in _tokens(file)
            )
            found.add(repr(list(words)))
        else:
            found |= {_numbered(unit, own) for unit in _units(tree.body)}
    return frozenset(found)


def parsed(file: Path) -> ast.Module | None:
    """A Python file's tree, without its docstrings."""
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(read_source(file)) if file.suffix == ".py" else None
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None
    for node in ast.walk(tree) if tree else ():
        if isinstance(body := getattr(node, "body", None), list):
            body[:] = [each for each in body if not _is_docstring(each)]
    return tree


def _is_docstring(node: ast.AST) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def _tokens(file: Path) -> list[str]:
    return _TOKEN.findall(_COMMENT.sub(" ", read_source(file)))


def _units(statements: Sequence[ast.stmt]) -> Iterator[ast.stmt]:
    for node in statements:
        match node:
            case ast.ClassDef():
                yield from _units(node.body)
            case ast.Import() | ast.ImportFrom() | ast.Pass() | ast.Assign([ast.Name("name")]):
                pass
            case _:
                yield node


def _numbered(unit: ast.stmt, own_attributes: set[str]) -> str:
    numbers: dict[str, int] = {}
    nodes = list(ast.walk(unit))
    bound = {node.arg for node in nodes if isinstance(node, ast.arg)}
    bound |= {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    for node in nodes:
        if (key := _NAME_FIELDS.get(type(node))) and (name := getattr(node, key)):
            is_builtin = name in vars(builtins) and name not in bound
            is_own = name in own_attributes if key == "attr" else not is_builtin
            if is_own:
                number = numbers.setdefault(f".{name}" if key == "attr" else name, len(numbers))
                setattr(node, key, str(number))
    return ast.dump(unit)
