"""Binds a call's arguments to a function's parameters."""

import ast
from typing import Any

from arena.kernel.jit.captures import Step, default_of
from arena.kernel.jit.idioms import call
from arena.kernel.jit.scopes import Closure, Environment, Static
from arena.kernel.jit.source import NotCompilable, definition_of


def parameter_names(arguments: ast.arguments) -> list[str]:
    if arguments.vararg or arguments.kwarg:
        raise NotCompilable("*args and **kwargs do not compile; name each parameter")
    return [each.arg for each in (*arguments.posonlyargs, *arguments.args, *arguments.kwonlyargs)]


def bind(
    environment: Environment, callee: Static, given: list[Any], options: list[ast.keyword]
) -> dict[str, Any]:
    """Each parameter's argument or default: a tree, or something captured."""
    if isinstance(callee, Closure):
        declared = callee.definition.args
    else:
        declared = definition_of(callee.value.__code__).args
    names = parameter_names(declared)
    positional = names[: len(names) - len(declared.kwonlyargs)]
    defaults: dict[str, Any] = dict(zip(positional[::-1], declared.defaults[::-1], strict=False))
    defaults |= {
        n: d for n, d in zip(names[len(positional) :], declared.kw_defaults, strict=True) if d
    }
    named = {each.arg: each.value for each in options}
    open_places = len([name for name in positional if name not in defaults | named])
    bound = dict(zip(positional, given := spread_out(given, open_places), strict=False))
    if len(given) > len(positional) or named.keys() - (set(names) - bound.keys()):
        raise NotCompilable("the arguments do not fit the function's parameters")
    for name in names:
        if name in bound or name in named:
            continue
        if name not in defaults:
            raise NotCompilable(f"the call gives no {name}")
        if isinstance(callee, Closure):
            bound[name] = environment.literal(_default(callee, defaults[name]))
        else:
            bound[name] = environment.follow(callee, Step(default_of, name), name, True)
    return {name: (bound | named)[name] for name in names}


def _default(callee: Closure, node: Any) -> Any:
    try:
        return callee.scope.constant(node)
    except ValueError:
        raise NotCompilable("an inner function's default must be a constant") from None


def spread_out(given: list[Any], places: int) -> list[Any]:
    """Arguments with `*items` written out, as many as fill the places."""
    count, spread = places - len(given) + 1, []
    for each in given:
        if not isinstance(each, ast.Starred):
            spread.append(each)
            continue
        first: ast.expr = call("jit.exactly", each.value, ast.Constant(count))
        if isinstance(each.value, ast.Name):
            name = each.value.id
        else:  # The items are worked out only once.
            name = f"jit.spread{each.lineno}_{each.col_offset}"
            first = ast.NamedExpr(ast.Name(name, ast.Store()), first)
        for at in range(count):
            items = ast.Name(name, ast.Load()) if at else first
            spread.append(ast.Subscript(items, ast.Constant(at), ast.Load()))
    return spread
