"""The bubblewrap command that shows a process Python, the paths that it is given, and no more."""

import os
import shutil
import site
import subprocess
import sys
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from arena.api.cache import VARIABLE, cache_dir
from arena.api.errors import ArenaError, UsageError
from arena.process.child import ENVIRONMENT

SCRATCH_BYTES = 64 * 2**20

_SYSTEM = ("/bin", "/lib", "/lib64", "/etc/alternatives", "/etc/ld.so.cache")
_UNDER_PREFIX = ("bin", "games", "lib", "lib64", "libexec", "pyvenv.cfg")
_PASSED_ON = ("PATH", "LANG", "LC_ALL", "LD_LIBRARY_PATH", "PYTHONPATH")
_WAY_OUT = "or choose --isolation process"


def command(paths: Iterable[Path]) -> list[str]:
    """The words to put before a command, to run it in a sandbox that also shows `paths`."""
    return [*_checked_base(), *_shown(paths), "--remount-ro", "/"]


def check_hidden(secrets: Iterable[Path], paths: Iterable[Path]) -> None:
    """Refuse if a secret lies in a folder that every sandbox shows, or in one of `paths`."""
    _checked_base()
    shown = [folder.resolve() for folder in (*_system_paths(), *paths)]
    for secret in secrets:
        parents = secret.resolve().parents
        for folder in shown:
            if folder in parents:
                raise UsageError(
                    f"{secret} lies in {folder}, which the sandbox shows", hint="move it"
                )


@cache
def _checked_base() -> tuple[str, ...]:
    program = shutil.which("bwrap")
    if program is None or sys.platform != "linux":
        raise ArenaError(
            "the sandbox needs Linux and bubblewrap", hint=f"install bubblewrap, {_WAY_OUT}"
        )
    passed_on = {name: os.environ[name] for name in _PASSED_ON if name in os.environ}
    environment = passed_on | ENVIRONMENT | {"HOME": "/tmp", VARIABLE: str(cache_dir())}
    environment["PYTHONUSERBASE"] = site.getuserbase()
    base = (
        *(program, "--unshare-all", "--cap-drop", "ALL", "--die-with-parent", "--clearenv"),
        *(word for pair in environment.items() for word in ("--setenv", *pair)),
        *("--proc", "/proc", "--dev", "/dev", "--remount-ro", "/dev"),
        *("--size", str(SCRATCH_BYTES), "--tmpfs", "/tmp", "--chdir", "/tmp"),
        *_shown(_system_paths()),
    )
    trial = subprocess.run([*base, sys.executable, "-c", ""], capture_output=True, text=True)
    if trial.returncode:
        cause = trial.stderr.strip().rpartition("\n")[2]
        raise ArenaError(
            f"bubblewrap can't run here ({cause})", hint=f"allow user namespaces, {_WAY_OUT}"
        )
    return base


@cache
def _system_paths() -> tuple[Path, ...]:
    """Programs, libraries and the cache. A whole prefix could hold a user's files."""
    prefixes = ("/usr", "/usr/local", sys.base_prefix, sys.prefix)
    paths = [Path(prefix, name) for prefix in prefixes for name in _UNDER_PREFIX]
    paths += [*map(Path, _SYSTEM), Path(site.getusersitepackages()), cache_dir()]
    return tuple(dict.fromkeys(paths))


def _shown(paths: Iterable[Path]) -> list[str]:
    return [word for path in paths for word in ("--ro-bind-try", str(path), str(path))]
