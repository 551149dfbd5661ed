"""What a course lays down for every submission: a library, an adapter and forbidden modules."""

import re
from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from arena.api.errors import UsageError

File = str | PathLike[str]

_MODULE = re.compile(r"[^\W\d]\w*(\.[^\W\d]\w*)*")


class Interface(NamedTuple):
    """Each field is the flag of that name. Among a catalog's plugins, it holds for the drop-ins."""

    library: tuple[str, ...] = ()
    adapter: str = ""
    forbid: tuple[str, ...] = ()
    exempt: tuple[str, ...] = ()

    @classmethod
    def checked(
        cls,
        library: Iterable[File] = (),
        adapter: File | None = None,
        forbid: Iterable[str] = (),
        exempt: Iterable[File] = (),
    ) -> "Interface":
        """With its paths made absolute. One that leads nowhere is refused."""
        folders, own = _absolute(library), _absolute(exempt)
        for folder in folders:
            if not Path(folder).is_dir():
                raise UsageError(
                    f"the library {folder} is not a folder", hint="name the folder that holds it"
                )
        for path in own:
            if not Path(path).exists():
                raise UsageError(f"{path} does not exist", hint="check --exempt")
        file = _absolute([adapter])[0] if adapter else ""
        if file and not (Path(file).is_file() and file.endswith(".py")):
            raise UsageError(f"the adapter {file} is not a .py file", hint="check the path")
        modules = tuple(name.strip() for each in forbid for name in each.split(","))
        for module in modules:
            if not _MODULE.fullmatch(module) or module.endswith(".py"):
                raise UsageError(
                    f"{module!r:.60} is no module's name", hint="write it as `import` takes it"
                )
        return cls(folders, file, modules, own)

    @property
    def paths(self) -> list[Path]:
        """The course's files and folders, which decide how a submission plays."""
        return [Path(each) for each in (*self.library, self.adapter) if each]

    def exempts(self, path: Path) -> bool:
        return any(path.is_relative_to(each) for each in self.exempt)

    def for_drop_in(self, path: Path) -> "Interface":
        """The course's own drop-ins get only the library."""
        return Interface(self.library) if self.exempts(path) else self._replace(exempt=())


def _absolute(paths: Iterable[File]) -> tuple[str, ...]:
    return tuple(str(Path(each).resolve()) for each in paths)
