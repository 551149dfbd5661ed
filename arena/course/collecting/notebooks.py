"""A notebook as a module: its definitions and what these need, without its experiments."""

import ast
import json
import re
import warnings
from pathlib import PurePosixPath

_MAGIC = re.compile(r"^([ \t]*)(?:\w+ *= *)?(?:!(?!=)|%+[A-Za-z]).*", re.MULTILINE)
_WRITE_FILE = re.compile(r"\s*%%(?:write)?file +(?:-a +)?(\S+\.\w+) *\n(.*)", re.DOTALL)
_DEFINES = re.compile(r"^(class|def) ", re.MULTILINE)
_Definition = ast.FunctionDef | ast.ClassDef


def modules_of(notebook: bytes, name: str) -> dict[str, str]:
    """The text of the module `name`, and of each file that a cell writes with `%%writefile`."""
    cells = [each for each in json.loads(notebook)["cells"] if each["cell_type"] == "code"]
    files, broken = {}, []
    statements: list[tuple[ast.stmt, str]] = []
    for code in ("".join(cell["source"]) for cell in cells):
        if written := _WRITE_FILE.fullmatch(code):
            files[PurePosixPath(written[1].replace("\\", "/")).name] = written[2]
        elif (parsed := _statements(code) or _statements(_MAGIC.sub(r"\1pass", code))) is not None:
            statements += parsed
        elif _DEFINES.search(code):
            broken.append(code)  # Its error is then the student's status.
    if kept := [*_needed(statements), *broken]:
        files.setdefault(name, "\n\n".join(kept) + "\n")
    return files


def _statements(code: str) -> list[tuple[ast.stmt, str]] | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            body = ast.parse(code).body
    except SyntaxError:
        return None
    lines = code.split("\n")

    def text(node: ast.stmt) -> str:
        if not isinstance(node, _Definition):
            return ast.get_source_segment(code, node) or ""
        first = min(each.lineno for each in (node, *node.decorator_list))
        return "\n".join(lines[first - 1 : node.end_lineno])

    return [(node, text(node)) for node in body]


def _needed(statements: list[tuple[ast.stmt, str]]) -> list[str]:
    kept: set[ast.stmt] = {node for node, _ in statements if isinstance(node, _Definition)}
    names = {name for node in kept for name in _reads(node) - _locals(node)}
    while more := {node for node, _ in statements if node not in kept and _sets(node, names)}:
        kept |= more
        names |= {name for node in more for name in _reads(node)}
    return [text for node, text in statements if node in kept]


def _reads(statement: ast.AST) -> set[str]:
    return {node.id for node in ast.walk(statement) if isinstance(node, ast.Name)}


def _locals(definition: ast.AST) -> set[str]:
    """The names that are never read from the module, since each function that has one sets it."""
    own: set[str] = set()
    outer: set[str] = set()
    for function in (each for each in ast.walk(definition) if isinstance(each, ast.FunctionDef)):
        nodes = list(ast.walk(function))
        bound = {node.arg for node in nodes if isinstance(node, ast.arg)}
        bound |= {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
        bound -= {name for node in nodes if isinstance(node, ast.Global) for name in node.names}
        own |= bound
        outer |= _reads(function) - bound | _reads(function.args)
    return own - outer


def _sets(statement: ast.stmt, names: set[str]) -> bool:
    """Whether it imports, assigns or fills one of these names."""
    for node in ast.walk(statement):
        match node:
            case ast.alias(name=name, asname=alias):
                if name in ("*", "annotations") or (alias or name.partition(".")[0]) in names:
                    return True
            case ast.Name(ctx=ast.Store()) if node.id in names:
                return True
            case ast.Subscript(ctx=ast.Store()) | ast.Attribute(ctx=ast.Store()):
                if _reads(node.value) & names:
                    return True
            case ast.Expr(ast.Call(ast.Attribute(value=ast.Name(id=owner)))):
                if owner in names - {"arena"}:
                    return True
    return False
