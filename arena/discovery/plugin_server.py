"""Runs a drop-in's code in a process of its own, to describe the drop-in or to call its hooks."""

import os
import sys
from collections.abc import Sequence
from typing import Any

from arena.discovery.manifest import describe
from arena.discovery.plugin import load_plugin
from arena.discovery.sources import Source
from arena.process.server import Server, serve


class PluginServer(Server):
    def describe(self, source: Source) -> dict[str, Any]:
        enter_folder(source)
        return describe(load_plugin(source))

    def observe(self, source: Source, hook: str, calls: Sequence[dict[str, Any]]) -> None:
        try:
            for arguments in calls:
                load_plugin(source).call(hook, **arguments)
        finally:
            self._end_output()


def enter_folder(source: Source) -> None:
    """Let a drop-in open its data files by their bare names, as it does on its author's machine."""
    if source.is_drop_in:
        os.chdir(source.folder)
        if source.path.is_dir() and source.origin not in sys.path:
            sys.path.append(source.origin)


def main() -> None:
    serve(PluginServer)
