"""Walks, copies and edits syntax trees.

Every process that runs a compiled method translates it, cached or not, and most of that time goes
here. So these are used in place of the forms in `ast` and `copy`, which take several times as long.
"""

import ast
from collections.abc import Callable
from typing import Any

SCOPES = (ast.FunctionDef, ast.Lambda, ast.ListComp, ast.GeneratorExp, ast.SetComp, ast.DictComp)

_MARKS = (ast.expr_context, ast.operator, ast.unaryop, ast.cmpop, ast.boolop)
_BRANCHES = {
    each
    for each in vars(ast).values()
    if isinstance(each, type) and issubclass(each, ast.AST) and not issubclass(each, _MARKS)
}


def children(node: ast.AST) -> list[Any]:
    """The nodes right under one, less the operators and the marks `Load` and `Store`."""
    found = []
    for part in vars(node).values():
        if type(part) in _BRANCHES:
            found.append(part)
        elif type(part) is list:
            found += [each for each in part if type(each) in _BRANCHES]
    return found


def walk(*trees: ast.AST) -> list[Any]:
    """These nodes and all under them, breadth first."""
    nodes = list(trees)
    for node in nodes:
        if type(node) is not ast.Name:
            nodes += children(node)
    return nodes


def own_nodes(body: list[Any]) -> list[Any]:
    """These nodes and those under them, short of the insides of inner scopes."""
    nodes = list(body)
    for node in nodes:
        if not isinstance(node, SCOPES):
            nodes += children(node)
    return nodes


def names_in(node: ast.AST) -> set[str]:
    return {each.id for each in walk(node) if type(each) is ast.Name}


def assigned_in(*trees: ast.AST) -> set[str]:
    names = (node for node in walk(*trees) if type(node) is ast.Name)
    return {node.id for node in names if type(node.ctx) is ast.Store}


def outline(tree: Any) -> Any:
    """A tree as nested lists of plain values, with its lines."""
    if type(tree) is list:
        return [outline(each) for each in tree]
    if not isinstance(tree, ast.AST):
        return tree
    fields = vars(tree)
    return [type(tree).__name__, fields.get("lineno"), *map(outline, map(fields.get, tree._fields))]


def copy_of(tree: Any) -> Any:
    """A deep copy of a tree or a list of trees."""
    if type(tree) is list:
        return [copy_of(each) for each in tree]
    if type(tree) not in _BRANCHES:
        return tree
    copy = ast.AST.__new__(type(tree))
    fields = vars(copy)
    for name, part in vars(tree).items():
        fields[name] = copy_of(part) if type(part) is list or type(part) in _BRANCHES else part
    return copy


def rewrite(tree: ast.AST, change: Callable[[Any], Any]) -> Any:
    """Swap each node for the one that `change` gives, from the leaves up."""
    fields = vars(tree)
    for name, part in fields.items():
        if type(part) in _BRANCHES:
            fields[name] = rewrite(part, change)
        elif type(part) is list:
            part[:] = [rewrite(each, change) if type(each) in _BRANCHES else each for each in part]
    return change(tree)


def replaced(body: list[Any], replace: Any) -> list[Any]:
    """A body with each statement, at any depth, swapped for the list that `replace` gives."""
    result = []
    for node in body:
        if (others := replace(node)) is not None:
            result += [located(other, node) for other in others]
            continue
        if not isinstance(node, ast.FunctionDef):
            for block in ("body", "orelse", "handlers"):
                if hasattr(node, block):
                    setattr(node, block, replaced(getattr(node, block), replace))
        result.append(node)
    return result


def located(new: Any, old: Any) -> Any:
    """Give the new nodes at the top of a tree the line of the node that it replaces."""
    waiting = [new] if hasattr(old, "lineno") else []
    for node in waiting:
        if "lineno" not in vars(node):
            if "lineno" in node._attributes:
                node.lineno = old.lineno
            waiting += children(node)
    return new
