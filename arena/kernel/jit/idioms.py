"""Rewrites of Python's idioms as the plain loops that Numba compiles well.

A name with a dot in it, such as `jit.own`, is a function of `library` or `primitives`. A
comprehension becomes the call of an inner function, whose definition stands in the tree where a
lambda could. A variable here is named like `_item_`, so as not to hide one of the author's.
"""

import ast
from functools import cache
from typing import Any, Literal

from arena.kernel.jit.trees import (
    SCOPES,
    copy_of,
    located,
    names_in,
    own_nodes,
    replaced,
    rewrite,
    walk,
)

Comprehension = ast.ListComp | ast.GeneratorExp | ast.SetComp | ast.DictComp
Need = Literal["value", "items", "length", "any"]
"""What a caller wants of a function: a result, its items, its length, or whether that is 0."""

CHANGING_METHODS = {"pop", "remove", "reverse", "sort", "clear", "discard"}
GROWING_METHODS = {"append", "extend", "insert", "add", "update", "setdefault", "fill"}

_SMALL_BODY = 80
# For each way to consume items: the statements before the loop, in it and after it.
_CONSUMERS = {
    "list": ("_all_ = []", "_all_.append(ITEM)", "return _all_"),
    "lazy": ("jit.hide_errors(); _all_ = []", "_all_.append(ITEM)", "return _all_"),
    "set": ("_all_ = jit.new_set()", "_all_.add(ITEM)", "return _all_"),
    "sum": ("_all_ = 0", "_all_ = _all_ + ITEM", "return _all_"),
    "any": ("pass", "if ITEM: return True", "return False"),
    "all": ("pass", "if not ITEM: return False", "return True"),
    "next": ("pass", "return ITEM", "raise StopIteration"),
}


def statements(template: str, **parts: Any) -> list[Any]:
    """Parse code, and put trees in the place of its names in capitals."""

    def filled(node: Any) -> Any:
        return copy_of(parts.get(node.id, node)) if isinstance(node, ast.Name) else node

    return [rewrite(each, filled) for each in copy_of(_parsed(template))]


@cache
def _parsed(template: str) -> list[Any]:
    def placeless(node: Any) -> Any:
        for position in node._attributes:
            delattr(node, position)
        match node:
            case ast.Attribute(ast.Name("jit" | "builtins" as family), name):
                return ast.Name(f"{family}.{name}", ast.Load())
        return node

    return [rewrite(each, placeless) for each in ast.parse(template).body]


def expression(template: str, **parts: Any) -> Any:
    return statements(template, **parts)[0].value


def call(name: str, *arguments: Any) -> ast.Call:
    return ast.Call(ast.Name(name, ast.Load()), list(arguments), [])


def function(parameters: list[str], body: list[Any]) -> Any:
    (definition,) = statements(f"def loop({', '.join(parameters)}): pass")
    definition.body = body
    return definition


def is_worth_unrolling(loop: ast.For) -> bool:
    """Whether a loop over a few constants, such as directions, only hands them to a helper.

    Written out, each call knows its direction. LLVM won't unroll a loop that has a loop within.
    """
    nodes = walk(*loop.body)
    obstacles = (*SCOPES, ast.For, ast.While, ast.Break, ast.Continue, ast.NamedExpr)
    is_plain = not loop.orelse and not any(isinstance(node, obstacles) for node in nodes)
    is_pairs = isinstance(loop.target, ast.Tuple)
    return (
        is_plain
        and is_pairs
        and len(nodes) < _SMALL_BODY
        and any(isinstance(node, ast.Call) for node in nodes)
    )


def consume(node: Comprehension, consumer: str, default: Any = None) -> ast.Call:
    """A comprehension, with what is done to its items, as one loop."""
    item = (
        expression("K, V", K=node.key, V=node.value) if isinstance(node, ast.DictComp) else node.elt
    )
    before, inside, after = (statements(text, ITEM=item) for text in _CONSUMERS[consumer])
    first = node.generators[0]
    # The first iterable belongs to the outer scope, where one of the loop's names may mean more.
    shadows = any(names_in(each.target) & names_in(first.iter) for each in node.generators)
    for each in reversed(node.generators):
        for test in reversed(each.ifs):
            inside = [ast.If(test, inside, [])]
        items = expression("_items_") if shadows and each is first else each.iter
        inside = [ast.For(each.target, items, inside, [], None)]
    body = [*before, *inside, *([ast.Return(default)] if default else after)]
    if shadows:
        return ast.Call(function(["_items_"], body), [first.iter], [])
    return ast.Call(function([], body), [], [])


def loop_instead(body: list[Any], parameters: list[str]) -> list[Any]:
    """A body that only returns a list comprehension, as the loop itself. That is one function
    fewer to compile.
    """
    match body:
        case [ast.Return(ast.ListComp() as items)] | [
            ast.Expr(ast.Constant()),
            ast.Return(ast.ListComp() as items),
        ]:
            loop: Any = consume(items, "list")
            targets = {name for each in items.generators for name in names_in(each.target)}
            if not loop.args and targets.isdisjoint(parameters):
                return [located(each, items) for each in loop.func.body]
    return body


def if_instead(body: list[Any]) -> list[Any]:
    """A body with each `match` that only compares values changed to `if` and `elif`."""

    def branched(node: ast.stmt) -> list[Any] | None:
        if not isinstance(node, ast.Match):
            return None
        parts = node.subject.elts if isinstance(node.subject, ast.Tuple) else [node.subject]
        if not parts or any(isinstance(part, ast.Starred) for part in parts):
            return None
        names = [f"_subject{node.lineno}_{at}" for at in range(len(parts))]
        subject = expression(f"{', '.join(names)},")
        if not isinstance(node.subject, ast.Tuple):
            (subject,) = subject.elts
        choice: list[Any] = []
        for case in reversed(node.cases):
            if (test := _fits(subject, case.pattern)) is None:
                return None
            if case.guard:
                test = ast.BoolOp(ast.And(), [test, case.guard])
            branch = if_instead(case.body)
            is_default = isinstance(test, ast.Constant)
            choice = branch if is_default else [located(ast.If(test, branch, choice), case.pattern)]
        pairs = zip(names, parts, strict=True)
        return [statements(f"{name} = PART", PART=part)[0] for name, part in pairs] + choice

    return replaced(body, branched)


def _fits(subject: Any, pattern: ast.pattern) -> Any:
    """The test that a pattern makes, or None if it does more than compare."""
    tests: list[Any]
    match pattern, subject:
        case ast.MatchAs(None, None), _:
            return ast.Constant(True)
        case ast.MatchValue(value), _:
            return expression("A == B", A=subject, B=value)
        case ast.MatchOr(choices), _:
            tests = [_fits(subject, each) for each in choices]
            return ast.BoolOp(ast.Or(), tests) if all(tests) else None
        case ast.MatchSequence(patterns), ast.Tuple(parts) if len(patterns) == len(parts) > 1:
            tests = list(map(_fits, parts, patterns))
            return ast.BoolOp(ast.And(), tests) if all(tests) else None
    return None


def collect_yields(body: list[Any]) -> list[Any]:
    """A generator's body, changed to return a list."""
    if not any(isinstance(node, ast.Yield | ast.YieldFrom) for node in own_nodes(body)):
        return body

    def collected(node: ast.stmt) -> list[Any] | None:
        match node:
            case ast.Expr(ast.Yield(item)):
                return statements("_yielded_.append(ITEM)", ITEM=item)
            case ast.Expr(ast.YieldFrom(items)):
                return statements("for _item_ in ITEMS: _yielded_.append(_item_)", ITEMS=items)
            case ast.Return():
                return statements("return _yielded_")
        return None

    return [
        *statements("jit.hide_errors(); _yielded_ = []"),
        *replaced(body, collected),
        *statements("return _yielded_"),
    ]


def return_lists(body: list[Any]) -> list[Any]:
    """A body that returns now a list that is written out and now another kind of sequence,
    changed to return only lists.
    """
    returns = [node for node in own_nodes(body) if isinstance(node, ast.Return) and node.value]
    results = [each for node in returns for each in _branches(node.value)]
    has_literal = any(isinstance(each, ast.List | ast.Tuple | ast.ListComp) for each in results)
    if len(results) > 1 and has_literal:
        for node in returns:
            node.value = located(_as_list(node.value), node)
    return body


def _branches(node: Any) -> list[Any]:
    is_choice = isinstance(node, ast.IfExp)
    return [*_branches(node.body), *_branches(node.orelse)] if is_choice else [node]


def _as_list(node: Any) -> Any:
    match node:
        case ast.IfExp(test, one, other):
            return ast.IfExp(test, _as_list(one), _as_list(other))
        case ast.List(items) | ast.Tuple(items):
            return ast.List(items, ast.Load())
        case ast.ListComp():
            return node
    return call("jit.as_list", node)


def count_instead(body: list[Any], need: Need) -> list[Any]:
    """A body that returns a list, changed to return its length without building it if it can."""
    name = _only_appended_to(body)

    def counted(node: ast.stmt) -> list[Any] | None:
        match node:
            case ast.Assign([ast.Name(target)]) if target == name:
                return statements(f"{name} = 0")
            case ast.Expr(ast.Call(ast.Attribute(ast.Name(target)), [item])) if target == name:
                step = "return 1" if need == "any" else f"{name} = {name} + 1"
                return statements(f"ITEM; {step}", ITEM=item)
            case ast.Return(ast.ListComp(item, generators)):
                one = expression("(ITEM, 1)[1]", ITEM=item)
                ones = ast.GeneratorExp(one, generators)
                return [ast.Return(consume(ones, "any" if need == "any" else "sum"))]
            case ast.Return(ast.List([])):
                return statements("return 0")
            case ast.Return(result) if result and not name:
                return [ast.Return(call("jit.length", result))]
        return None

    return replaced(body, counted)


def _only_appended_to(body: list[Any]) -> str | None:
    """The list that the body starts empty, appends to and returns, and uses for nothing else."""
    results = [node.value for node in own_nodes(body) if isinstance(node, ast.Return)]
    names = {node.id if isinstance(node, ast.Name) else None for node in results}
    if len(names) != 1 or (name := names.pop()) is None:
        return None
    starts, appends = 0, 0
    for node in own_nodes(body):
        match node:
            case ast.Assign([ast.Name(target)], ast.List([])) if target == name and node in body:
                starts += 1
            case ast.Expr(ast.Call(ast.Attribute(ast.Name(target), "append"), [_])):
                appends += target == name
    uses = [node for node in walk(*body) if getattr(node, "id", None) == name]
    return name if starts == 1 and len(uses) == starts + appends + len(results) else None
