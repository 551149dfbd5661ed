"""Builds a program once, in a copy of its folder, and in a process that is isolated as it is."""

import os
import platform
import re
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

from arena.api.errors import ArenaError
from arena.api.limits import Limits
from arena.discovery.files import is_database_file, walk
from arena.discovery.mounts import installed_packages
from arena.discovery.programs.settings import read_settings
from arena.discovery.sources import Source
from arena.process import sandbox
from arena.process.agent_process import AgentProcess
from arena.process.child import describe_exit
from arena.process.forfeit import Forfeit
from arena.process.pruning import DAY, prune
from arena.process.server import Server, serve
from arena.process.template import Template, shared_template
from arena.programs.process import find_command
from arena.text.escaping import printable
from arena.text.source import hash_contents

LEAST_SECONDS = 120
LEAST_MEMORY = 2_048
MAX_CACHE_BYTES = 2**30
SPARED_SECONDS = 7 * DAY
"""A program runs in its build, and a long tournament may still be playing it."""

_LENGTH = 24
_ERROR = re.compile(r".*(?:\berror\b|not found|undefined reference).*", re.IGNORECASE)


def stamp_of_program(source: Source, *, sandboxed: bool) -> str:
    """The name of a program's build. One that was made outside the sandbox is never used in it."""
    files = sorted(each for each in walk([source.path]) if each.is_file() and _is_copied(each))
    names = [(str(each.relative_to(source.path)), os.access(each, os.X_OK)) for each in files]
    terms = ascii([names, sandboxed, sys.platform, platform.machine()])
    contents = (each.read_bytes() for each in files if not each.is_symlink())
    return hash_contents(contents, salt=terms, ordered=True)[:_LENGTH]


def build_program(source: Source, limits: Limits, *, sandboxed: bool) -> None:
    """Build a program, unless it is built. A failure raises `ArenaError`, and is not cached."""
    from filelock import FileLock

    settings, folder = read_settings(source), source.build_folder
    done, place = folder.with_suffix(".done"), (folder / source.manifest).parent
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.with_suffix(".lock")):
        if not (done.exists() and folder.exists()):
            done.unlink(missing_ok=True)
            shutil.rmtree(folder, ignore_errors=True)
            shutil.copytree(source.path, folder, symlinks=True, ignore=_left_out)
            prune(folder.parent, MAX_CACHE_BYTES, spared_seconds=SPARED_SECONDS)
            if settings.build:
                notice = f"Building {printable(source.name)}; later runs find it in the cache.\n"
                sys.stderr.write(notice)
                _run(settings.build, folder, place, limits, sandboxed=sandboxed)
        find_command(settings.run, place)
        done.touch()


def _is_copied(path: Path) -> bool:
    return path.name != ".git" and not is_database_file(path)


def _left_out(folder: str, names: list[str]) -> list[str]:
    paths = [Path(folder, name) for name in names]
    usual = [each for each in paths if each.is_symlink() or each.is_file() or each.is_dir()]
    return [each.name for each in paths if each not in usual or not _is_copied(each)]


def _run(command: str, folder: Path, place: Path, limits: Limits, *, sandboxed: bool) -> None:
    seconds = max(LEAST_SECONDS, limits.startup_time or 0)
    limits = replace(limits, startup_time=seconds, memory=max(LEAST_MEMORY, limits.memory or 0))
    tools, variables = sandbox.toolchains() if sandboxed else ([], {})
    mounts: list[sandbox.Mount] = [*installed_packages(), *tools, sandbox.Writable(folder)]
    template = Template(sandboxed=True) if sandboxed else shared_template(sandboxed=False)
    if sandboxed:
        template.can_fork = False  # Such a template sees every file as read-only, as would a fork.
    process = AgentProcess(template, Builder, limits, [], mounts)
    try:
        status = process.set_up("run", command, str(place), variables)
        failure = None if status == 0 else describe_exit(status if type(status) is int else 1)
    except Forfeit as forfeit:
        failure = forfeit.message
    finally:
        process.close()
    if failure:
        output = process.output() or ""
        (log := folder.with_suffix(".log")).write_text(output, "utf-8")
        cause = found[0] if (found := _ERROR.search(output)) else output.strip()[-200:]
        raise ArenaError(
            f"its build {failure}: {' '.join(cause.split())[:300]}".removesuffix(": "),
            hint=f"its output is in {log}" if output else None,
        )


class Builder(Server):
    def run(self, command: str, folder: str, variables: dict[str, str]) -> int:
        return subprocess.call(command, shell=True, cwd=folder, env=os.environ | variables)


def main() -> None:
    serve(Builder())
