"""Follows import statements from file to file, without running any."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

from arena.text.source import read_source

# Not `ast`: a submission need not parse, and one built for it can crash the parser.
_IMPORT = re.compile(
    r"(?:^|[;:])[ \t]*(?:from[ \t]+([.\w]+)[ \t]+)?import[ \t]+(\([^)]{0,5000}\)|.*)", re.MULTILINE
)
_QUOTED_MODULE = re.compile(r"kernel\s*=\s*[\"']([\w.]+)")  # A kernel is named, not imported.


def import_closure(files: set[Path], root: Path, package: str | None = None) -> set[Path]:
    """These files and all under `root` that they import, or only those within `package`."""
    pending = list(files)
    while pending:
        for imported in _imports(pending.pop(), root):
            within = package is None or imported.is_relative_to(root / package)
            if imported not in files and within and imported.is_file():
                files.add(imported)
                pending.append(imported)
    return files


def module_files(folder: Path, name: str) -> list[Path]:
    """The file and the package's `__init__.py` that a module's name could mean in a folder.

    `import arena` means neither: it is the running host, even for a file in the arena's checkout.
    """
    if name.partition(".")[0] == "arena":
        return []
    module = folder.joinpath(*name.split("."))
    return [module.with_name(f"{module.name}.py"), module / "__init__.py"]


def _imports(file: Path, root: Path) -> Iterator[Path]:
    """Every path under `root` that the file's import statements could mean."""
    code = read_source(file)
    for origin, names in [*_IMPORT.findall(code), ("", " ".join(_QUOTED_MODULE.findall(code)))]:
        dots = len(origin) - len(origin.lstrip("."))
        base = root if not dots else file.parents[min(dots, len(file.parents)) - 1]
        for name in ["", *re.findall(r"\w[\w.]*", names)]:
            parts = [part for part in f"{origin}.{name}".split(".") if part]
            if parts and parts[0] not in sys.stdlib_module_names and len("".join(parts)) < 200:
                files = module_files(base, "." * dots + ".".join(parts))
                yield from (each for each in files if each.is_relative_to(root))
