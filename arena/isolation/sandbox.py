"""The bubblewrap command that shows a guest Python, its own plugin and the game, and no more."""

import os
import re
import shutil
import site
import subprocess
import sys
from collections.abc import Iterable, Sequence
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from arena.cache import VARIABLE, cache_dir
from arena.discovery.fingerprint import drop_in_files
from arena.discovery.sources import Source, code_of, find_sources
from arena.errors import ArenaError, UsageError
from arena.processes.child import ENVIRONMENT

SCRATCH_BYTES = 64 * 2**20

_SYSTEM = ("/bin", "/lib", "/lib64", "/etc/alternatives", "/etc/ld.so.cache")
_UNDER_PREFIX = ("bin", "games", "lib", "lib64", "libexec", "pyvenv.cfg")
_PASSED_ON = ("PATH", "LANG", "LC_ALL", "LD_LIBRARY_PATH", "PYTHONPATH")
_WAY_OUT = "or choose --isolation process"
_IMPORTS_ARENA = re.compile(r"^\s*(import|from)\s+arena", re.MULTILINE)


def command(sources: Sequence[Source]) -> list[str]:
    """What to put before a guest's own command."""
    own = [path for source in sources if source.is_drop_in for path in _own_files(source)]
    return [*_checked_base(), *_shown(own), "--remount-ro", "/"]


def check_hidden(secrets: Iterable[Path], sources: Sequence[Source]) -> None:
    """Refuse if the database or the submissions lie in a folder that the sandbox must show."""
    _checked_base()
    shown = [*_everyones_paths(), *(source.path for source in sources if source.is_drop_in)]
    for secret in secrets:
        for folder in shown:
            if folder.resolve() in secret.resolve().parents:
                raise UsageError(f"{secret} lies in {folder}, which the sandbox shows; move it")


@cache
def _checked_base() -> tuple[str, ...]:
    program = shutil.which("bwrap")
    if program is None or sys.platform != "linux":
        raise ArenaError(f"the sandbox needs Linux and bubblewrap; install bubblewrap, {_WAY_OUT}")
    passed_on = {name: os.environ[name] for name in _PASSED_ON if name in os.environ}
    environment = passed_on | ENVIRONMENT | {"HOME": "/tmp", VARIABLE: str(cache_dir())}
    environment["PYTHONUSERBASE"] = site.getuserbase()
    base = (
        *(program, "--unshare-all", "--cap-drop", "ALL", "--die-with-parent", "--clearenv"),
        *(word for pair in environment.items() for word in ("--setenv", *pair)),
        *("--proc", "/proc", "--dev", "/dev", "--remount-ro", "/dev"),
        *("--size", str(SCRATCH_BYTES), "--tmpfs", "/tmp", "--chdir", "/tmp"),
        *_shown(_everyones_paths()),
    )
    trial = subprocess.run([*base, sys.executable, "-c", ""], capture_output=True, text=True)
    if trial.returncode:
        cause = trial.stderr.strip().rpartition("\n")[2]
        raise ArenaError(f"bubblewrap can't run here ({cause}); allow user namespaces, {_WAY_OUT}")
    return base


@cache
def _everyones_paths() -> tuple[Path, ...]:
    """Programs, libraries and installed plugins: never a whole prefix, or a whole checkout."""
    prefixes = ("/usr", "/usr/local", sys.base_prefix, sys.prefix)
    paths = [Path(prefix, name) for prefix in prefixes for name in _UNDER_PREFIX]
    paths += [*map(Path, _SYSTEM), Path(site.getusersitepackages()), cache_dir()]
    modules = {"arena", "arena_db"} | {str(source.entry_point) for source in find_sources([])}
    for module in sorted({re.split(r"[.:]", module)[0] for module in modules}):
        if spec := find_spec(module):
            paths += map(Path, spec.submodule_search_locations or [str(spec.origin)])
    return tuple(dict.fromkeys(paths))


def _own_files(source: Source) -> list[Path]:
    """A folder, whole. A single file brings the neighbours that it imports, but no submission."""
    if source.path.is_dir():
        return [source.path]
    neighbours = drop_in_files(source) - {source.path}
    helpers = [file for file in neighbours if not _IMPORTS_ARENA.search(code_of(file))]
    return [source.path, *helpers]


def _shown(paths: Iterable[Path]) -> list[str]:
    return [word for path in paths for word in ("--ro-bind-try", str(path), str(path))]
