"""Rewrites calls of built-ins and libraries as loops, or as calls of their stand-ins."""

import ast
from typing import Any

from arena.kernel.jit.idioms import call, consume, expression, function, statements
from arena.kernel.jit.source import NotCompilable

OPERATORS = {"add": "+", "sub": "-", "mul": "*", "and_": "&", "or_": "|", "xor": "^"}
_JOINS = {f"numpy.{each}" for each in ("concatenate", "stack", "hstack", "vstack", "column_stack")}
_MODES = ("valid", "same", "full")
_LIMITS = {"min", "max", "a_min", "a_max"}
_CHAINED = "(_item_ for _items_ in ITEMS for _item_ in _items_)"
_NEIGHBOURS = (
    "((_items_[_at_ - 1], _items_[_at_]) for _at_ in builtins.range(1, jit.length(_items_)))"
)
_PAIRS = (
    "((_items_[_at_], _items_[_later_]) for _at_ in builtins.range(jit.length(_items_))"
    " for _later_ in builtins.range(_at_ + 1, jit.length(_items_)))"
)


def rewrite_call(name: str, node: ast.Call) -> Any:
    """Another way to write a call of this library function, or None."""
    options = {each.arg: each.value for each in node.keywords}
    match name.removeprefix("builtins."), node.args:
        case ("sum" | "numpy.sum", [ast.GeneratorExp() as items]) if not options:
            return consume(items, "sum")
        case ("sum", [ast.ListComp() as items]) if not options:
            return consume(items, "sum")
        case (("any" | "all" | "set") as consumer, [ast.GeneratorExp() as items]):
            return consume(items, consumer)
        case ("next", [ast.GeneratorExp() as items, *default]):
            return consume(items, "next", *default)
        case ("numpy.sum", [ast.BinOp(left, ast.Mult(), right)]) if not options:
            return call("jit.sum_of_products", left, right)
        case ("jit.number_from", [method, *given]):
            return call("jit.as_number", ast.Call(method, given, []))
        case ("jit.win_from", [method, *given]):
            return call("jit.unsized", ast.Call(method, given, []))
        case ("numpy.convolve", [one, other, *rest]):
            mode = rest[0] if rest else options.get("mode", ast.Constant("full"))
            if not isinstance(mode, ast.Constant) or mode.value not in _MODES:
                raise NotCompilable("the mode must be written as 'valid', 'same' or 'full'")
            return call("jit.convolved", one, other, ast.Constant(_MODES.index(mode.value)))
        case ("numpy.argsort", [items]) if options.keys() <= {"kind"}:
            is_stable = getattr(options.get("kind"), "value", None) in ("stable", "mergesort")
            return call("jit.order_of", items, ast.Constant(is_stable))
        case ("numpy.clip", [items, *limits]) if len(limits) < 3 and options.keys() <= _LIMITS:
            return _clipped(items, limits, options)
        case ("numpy.unique", [items]) if options.keys() == {"return_counts"}:
            has_counts = _constant(options["return_counts"])
            return call("jit.unique_counts" if has_counts else name, items)
        case (_, [ast.List(parts), *rest]) if name in _JOINS:  # Numba joins only a tuple.
            return ast.Call(node.func, [ast.Tuple(parts, ast.Load()), *rest], node.keywords)
        case ("numpy.concatenate", [parts]) if not options and not isinstance(parts, ast.Tuple):
            return call("jit.joined", parts)
        case ("numpy.pad", [items, *rest]) if len(rest) < 3:
            return _padded(items, dict(zip(("pad_width", "mode"), rest, strict=False)) | options)
        case ("numpy.roll", [items, shift, *axis]) if axis or options.keys() == {"axis"}:
            return call("jit.rolled", items, shift, *axis, *options.values())
        case ("collections.deque", given) if options or len(given) > 1:
            raise NotCompilable("a deque's maxlen does not compile; use popleft")
        case ("list", [] | [ast.List([])]):
            return expression("[]")
        case ("collections.deque", [] | [ast.List([])]):
            return call("jit.new_deque")
        case (("dict" | "collections.Counter") as family, []) if not options:
            return call(f"jit.new_{family.removeprefix('collections.')}", ast.Constant(0))
        case ("collections.defaultdict", [ast.Name("int" | "float" as kind)]):
            return call("jit.new_defaultdict", ast.Constant(0 if kind == "int" else 0.0))
        case ("collections.defaultdict", _):
            raise NotCompilable("a defaultdict compiles only as defaultdict(int) or (float)")
        case ("enumerate", [items]) if options.keys() == {"start"}:
            return call(name, items, options["start"])
        case ("zip", parts) if options.keys() == {"strict"}:
            if getattr(options["strict"], "value", None) is not False:
                raise NotCompilable("zip's strict does not compile; leave it out")
            return call(name, *parts)
        case ("zip", [ast.Starred(rows)]) if not options:
            return call("jit.transposed", call("jit.indexable", rows))
        case ("map", [apply, items]):
            return expression("(F(_item_) for _item_ in ITEMS)", F=apply, ITEMS=items)
        case ("map", [apply, one, other]):
            template = "(F(_one_, _other_) for _one_, _other_ in builtins.zip(A, B))"
            return expression(template, F=apply, A=one, B=other)
        case ("filter", [ast.Constant(None), items]):
            return expression("(_item_ for _item_ in ITEMS if _item_)", ITEMS=items)
        case ("filter", [test, items]):
            return expression("(_item_ for _item_ in ITEMS if F(_item_))", F=test, ITEMS=items)
        case ("functools.reduce", [combine, items, *start]) if len(start) < 2 and not options:
            return _reduced(combine, items, start)
        case ("math.prod", [items]) if options.keys() <= {"start"}:
            times = expression("lambda _one_, _other_: _one_ * _other_")
            return _reduced(times, items, [options.get("start", ast.Constant(1))])
        case (_, [left, right]) if name.startswith("operator."):
            return expression(f"A {OPERATORS[name.removeprefix('operator.')]} B", A=left, B=right)
        case ("sum", [lists, ast.List([])]):
            return call("builtins.list", expression(_CHAINED, ITEMS=lists))
        case ("itertools.from_iterable", [lists]) | ("itertools.chain", [ast.Starred(lists)]):
            return expression(_CHAINED, ITEMS=lists)
        case ("itertools.chain", parts):
            return expression(_CHAINED, ITEMS=ast.List(parts, ast.Load()))
        case ("itertools.pairwise", [items]):
            return _over(call("jit.indexable", items), _NEIGHBOURS)
        case ("itertools.combinations", [items, ast.Constant(2)]):
            return _over(call("builtins.list", items), _PAIRS)
        case ("heapq.heappush", [ast.Name() as heap, item]):  # Only `append` gives `[]` a type.
            return expression("jit.sift_last(HEAP, HEAP.append(ITEM))", HEAP=heap, ITEM=item)
        case (("heapq.heappop" | "heapq.heapify"), [heap]):
            return call(f"jit.{name.removeprefix('heapq.')}", call("jit.own", heap))
        case _ if name.startswith("heapq."):
            raise NotCompilable(
                "of heapq, only heappush to a variable, heappop and heapify compile"
            )
        case ("itertools.product", axes):
            return _product(axes * _constant(options.get("repeat", ast.Constant(1))))
        case (("min" | "max" | "sorted") as choice, [first, *more]) if options or not more:
            return _ranked(choice, ast.List(node.args, ast.Load()) if more else first, options)
    return None


def _clipped(items: ast.expr, limits: list[ast.expr], options: dict[Any, ast.expr]) -> ast.expr:
    given = dict(zip(("min", "max"), limits, strict=False))
    given |= {name.removeprefix("a_"): limit for name, limit in options.items()}
    for name, bound in (("min", "numpy.maximum"), ("max", "numpy.minimum")):
        match given.get(name):
            case None | ast.Constant(None):
                pass
            case limit:
                items = call(bound, items, limit)
    return items


def _padded(items: ast.expr, options: dict[Any, ast.expr]) -> ast.Call:
    mode = options.pop("mode", ast.Constant("constant"))
    filling = options.pop("constant_values", ast.Constant(0))
    if options.keys() != {"pad_width"} or getattr(mode, "value", None) != "constant":
        raise NotCompilable("np.pad compiles only with a constant; fill a larger array by slices")
    return call("jit.padded", items, options["pad_width"], filling)


def _reduced(combine: ast.expr, items: ast.expr, start: list[ast.expr]) -> ast.Call:
    body = statements("for _item_ in _items_: _all_ = F(_all_, _item_)\nreturn _all_", F=combine)
    if start:
        return ast.Call(function(["_items_", "_all_"], body), [items, *start], [])
    first = statements("assert jit.length(_items_); _all_ = _items_.pop(0)")
    return ast.Call(function(["_items_"], first + body), [call("builtins.list", items)], [])


def _over(items: ast.expr, generator: str) -> ast.Call:
    """A generator that reads these items as `_items_`."""
    return ast.Call(function(["_items_"], statements(f"return {generator}")), [items], [])


def _constant(node: Any) -> Any:
    if not isinstance(node, ast.Constant):
        raise NotCompilable("this argument must be written as a number")
    return node.value


def _product(axes: list[ast.expr]) -> Any:
    names = [f"_item_{axis}" for axis in range(len(axes))]
    loops = " ".join(f"for {name} in AXIS{axis}" for axis, name in enumerate(names))
    parts = {f"AXIS{axis}": items for axis, items in enumerate(axes)}
    return expression(f"(({', '.join(names)},) {loops})", **parts)


def _ranked(choice: str, items: ast.expr, options: dict[Any, ast.expr]) -> ast.Call:
    keys = "[KEY(_item_) for _item_ in _items_]" if "key" in options else "_items_"
    if choice == "sorted":
        result = f"jit.sorted_by(_items_, {keys}, REVERSE)"
    else:
        result = f"jit.{choice}_by(_items_, {keys})"
        if "default" in options:
            result += " if jit.length(_items_) else DEFAULT"
    parts = {"REVERSE": ast.Constant(False)} | {key.upper(): own for key, own in options.items()}
    body = statements(f"return {result}", **parts)
    return ast.Call(function(["_items_"], body), [call("jit.indexable", items)], [])
