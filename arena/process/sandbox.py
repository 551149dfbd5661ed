"""The bubblewrap command that shows a process Python, the paths that it is given, and no more."""

import os
import shutil
import site
import subprocess
import sys
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from arena.api.cache import PRIVATE, VARIABLE, cache_dir
from arena.api.errors import ArenaError, UsageError
from arena.process.child import ENVIRONMENT

LEAST_VERSION = "0.7.0"
"""The first bubblewrap that can limit the size of `/tmp`."""
SCRATCH_BYTES = 64 * 2**20

_SYSTEM = ("/bin", "/lib", "/lib64", "/etc/alternatives", "/etc/ld.so.cache")
_UNDER_PREFIX = ("bin", "games", "lib", "lib64", "libexec", "pyvenv.cfg")
_PASSED_ON = ("PATH", "LANG", "LC_ALL", "LD_LIBRARY_PATH", "PYTHONPATH")
_APPARMOR_SWITCH = Path("/proc/sys/kernel/apparmor_restrict_unprivileged_userns")
_CONTAINER_MARKERS = Path("/.dockerenv"), Path("/run/.containerenv")
_CONTAINER_FLAGS = (
    "--security-opt seccomp=unconfined, apparmor=unconfined and systempaths=unconfined"
)
_WAY_OUT = "or choose --isolation process"


class Writable(NamedTuple):
    folder: Path


Mount = Path | Writable


def command(paths: Iterable[Mount]) -> list[str]:
    """The words to put before a command, to run it in a sandbox that also shows `paths`."""
    private = cache_dir() / PRIVATE
    with suppress(OSError):
        private.mkdir(parents=True, exist_ok=True)
    covered = [str(private)] if private.is_dir() else []
    return [
        *_checked_base(),
        *(word for folder in covered for word in ("--tmpfs", folder)),
        *_shown(_less_links_in_view(list(paths))),
        *(word for folder in (*covered, "/") for word in ("--remount-ro", folder)),
    ]


def toolchains() -> tuple[list[Path], dict[str, str]]:
    """What compilers need beyond the system's programs: more folders, and variables."""
    prefixes = ("/usr", "/usr/local")
    folders = [Path(prefix, name) for prefix in prefixes for name in ("include", "share")]
    rustup = Path(os.environ.get("RUSTUP_HOME") or Path.home() / ".rustup")
    proxies = Path(os.environ.get("CARGO_HOME") or Path.home() / ".cargo") / "bin"
    return [*folders, rustup, proxies], {"RUSTUP_HOME": str(rustup)}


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


def template_command() -> list[str]:
    """The words to put before a template, whose forks will join sandboxes.

    It sees every file, to mount them from, but read-only: `/proc/self/exe` and the like still lead
    a fork to the files that its template had opened.
    """
    mounts = "--ro-bind", "/", "/", "--dev-bind", "/dev", "/dev", "--bind", "/proc", "/proc"
    return [_checked_base()[0], "--unshare-user", *_environment(), *mounts]


@cache
def _checked_base() -> tuple[str, ...]:
    program = shutil.which("bwrap")
    if program is None or sys.platform != "linux":
        raise ArenaError(
            "the sandbox needs Linux and bubblewrap",
            hint=f"install bubblewrap {LEAST_VERSION} or later, {_WAY_OUT}",
        )
    scratch = "--size", str(SCRATCH_BYTES), "--tmpfs"
    base = (
        *(program, "--unshare-all", "--cap-drop", "ALL", "--die-with-parent", *_environment()),
        *("--proc", "/proc", "--dev", "/dev", *scratch, "/dev/shm", "--remount-ro", "/dev"),
        *(*scratch, "/tmp", "--chdir", "/tmp"),
        *_shown(_system_paths()),
    )
    trial = subprocess.run([*base, sys.executable, "-S", "-c", ""], capture_output=True, text=True)
    if trial.returncode:
        cause = trial.stderr.strip().rpartition("\n")[2]
        raise ArenaError(
            f"bubblewrap can't run here ({cause})", hint=f"{_advice(cause)}, {_WAY_OUT}"
        )
    return base


def _advice(cause: str) -> str:
    if "Unknown option" in cause:
        return f"install bubblewrap {LEAST_VERSION} or later"
    if "execvp" in cause:
        return "install Python in a folder that this user may read"
    if any(marker.exists() for marker in _CONTAINER_MARKERS):
        return f"start this container with {_CONTAINER_FLAGS}"
    if _APPARMOR_SWITCH.exists() and _APPARMOR_SWITCH.read_bytes().strip() == b"1":
        return "AppArmor restricts user namespaces here, so give bwrap a profile that has `userns,`"
    return "allow user namespaces (sysctl user.max_user_namespaces)"


def _environment() -> list[str]:
    passed_on = {name: os.environ[name] for name in _PASSED_ON if name in os.environ}
    environment = passed_on | ENVIRONMENT | {"HOME": "/tmp", VARIABLE: str(cache_dir())}
    environment["PYTHONUSERBASE"] = site.getuserbase()
    return ["--clearenv", *(word for pair in environment.items() for word in ("--setenv", *pair))]


@cache
def _system_paths() -> tuple[Path, ...]:
    """Programs, libraries and the cache. A whole prefix could hold a user's files."""
    prefixes = ("/usr", "/usr/local", sys.base_prefix, sys.prefix)
    paths = [Path(prefix, name) for prefix in prefixes for name in _UNDER_PREFIX]
    paths += [*Path("/etc").glob("java*"), Path("/usr/share/nodejs")]
    paths += [*map(Path, _SYSTEM), Path(site.getusersitepackages()), cache_dir()]
    return tuple(path for path in dict.fromkeys(paths) if path.exists() or path == cache_dir())


def _less_links_in_view(mounts: list[Mount]) -> list[Mount]:
    """Nothing can be mounted on a link that is shown already, such as `/usr/bin/python3`."""
    shown = {*_system_paths(), *mounts}
    return [
        each
        for each in mounts
        if isinstance(each, Writable) or shown.isdisjoint(each.parents) or not each.is_symlink()
    ]


def _shown(mounts: Iterable[Mount]) -> list[str]:
    words: list[str] = []
    for mount in mounts:
        if isinstance(mount, Writable):
            words += "--bind", str(mount.folder), str(mount.folder)
        else:
            words += "--ro-bind-try", str(mount), str(mount)
    return words
