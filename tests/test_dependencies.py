"""Every library that the project imports is declared in `pyproject.toml`."""

import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
FEATURES = ["axelrod", "chess", "cluster", "onnx", "openspiel", "pettingzoo"]


def normalised(requirement):
    return re.sub(r"[-_.]+", "-", re.match(r"[\w.-]+", requirement)[0]).lower()


def imports(folder):
    files = list((ROOT / folder).rglob("*.py"))
    if folder == "tests":
        files = [each for each in files if "benchmarks" not in each.relative_to(ROOT).parts]
    modules = []
    for node in (node for file in files for node in ast.walk(ast.parse(file.read_bytes()))):
        if isinstance(node, ast.Import):
            modules += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and not node.level:
            modules.append(node.module)
    return {module.partition(".")[0] for module in modules}


@pytest.fixture(scope="module")
def providers():
    return {"pyspiel": ["open_spiel"]} | packages_distributions()


@pytest.mark.parametrize(
    ("folder", "extras"),
    [
        ("arena", ["cluster"]),
        ("db", []),
        ("plugins/arena_games", []),
        ("plugins/arena_agents", ["onnx"]),
        ("plugins/arena_bridges", FEATURES),
        ("tests", [*FEATURES, "test"]),
        ("tests/benchmarks", [*FEATURES, "test", "benchmarks"]),
    ],
)
def test_each_imported_library_is_declared(providers, folder, extras):
    optional = [each for extra in extras for each in PROJECT["optional-dependencies"][extra]]
    declared = set(map(normalised, PROJECT["dependencies"] + optional))
    own = {file.stem for top in ("tests", "plugins") for file in (ROOT / top).rglob("*")}
    undeclared = {
        module
        for module in imports(folder) - sys.stdlib_module_names - {"arena", "arena_db", "tests"}
        # A module that no installed library provides is the project's own, or named as its library.
        if (module in providers or module not in own)
        and not declared & set(map(normalised, providers.get(module, [module])))
    }
    assert undeclared == set()
