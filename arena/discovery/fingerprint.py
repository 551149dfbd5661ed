"""A short hash of the code behind a game or an agent, read from its files without running them."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

from arena.discovery.sources import Source
from arena.discovery.spec import Spec
from arena.text.source import hash_source, read_source

_LENGTH = 12
# Not `ast`: a submission need not parse, and one built for it can crash the parser.
_IMPORT = re.compile(
    r"(?:^|[;:])[ \t]*(?:from[ \t]+([.\w]+)[ \t]+)?import[ \t]+(\([^)]{0,5000}\)|.*)", re.MULTILINE
)
_QUOTED_MODULE = re.compile(r"kernel\s*=\s*[\"']([\w.]+)")  # A kernel is named, not imported.


def fingerprint(spec: Spec) -> str:
    """It covers the plugin's own Python files, and not its data or the libraries that it uses."""
    files = drop_in_files(spec.source) if spec.source.is_drop_in else _installed_files(spec)
    return hash_source(files)[:_LENGTH]


def drop_in_files(source: Source) -> set[Path]:
    """All of a folder's Python files; or a single file, and the neighbours that it imports."""
    if not source.path.is_dir():
        return _closure({source.path}, source.folder)
    files = set()
    pending = [source.path]
    while pending:
        for entry in pending.pop().glob("[!.]*"):
            if entry.is_dir() and not entry.is_symlink() and not (entry / "pyvenv.cfg").exists():
                pending.append(entry)
            elif entry.suffix == ".py":
                files.add(entry)
    return files


def _installed_files(spec: Spec) -> set[Path]:
    """The class's module, and what that imports from the same package."""
    name = spec.load().__module__
    file = Path(sys.modules[name].__file__ or "")
    depth = name.count(".") + (file.name == "__init__.py")
    return _closure({file}, file.parents[depth], package=name.partition(".")[0])


def _closure(files: set[Path], root: Path, package: str | None = None) -> set[Path]:
    pending = list(files)
    while pending:
        for imported in _imports(pending.pop(), root):
            within = package is None or imported.is_relative_to(root / package)
            if imported not in files and within and imported.is_file():
                files.add(imported)
                pending.append(imported)
    return files


def _imports(file: Path, root: Path) -> Iterator[Path]:
    """Every path under `root` that the file's import statements could mean."""
    code = read_source(file)
    for origin, names in [*_IMPORT.findall(code), ("", " ".join(_QUOTED_MODULE.findall(code)))]:
        dots = len(origin) - len(origin.lstrip("."))
        base = root if not dots else file.parents[min(dots, len(file.parents)) - 1]
        for name in ["", *re.findall(r"\w[\w.]*", names)]:
            parts = [part for part in f"{origin}.{name}".split(".") if part]
            if parts and parts[0] not in sys.stdlib_module_names and len("".join(parts)) < 200:
                module = base.joinpath(*parts)
                if module.is_relative_to(root):
                    yield from (module.with_name(f"{module.name}.py"), module / "__init__.py")
