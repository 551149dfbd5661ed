"""Runs a drop-in's code in a process of its own, to describe the drop-in or to call its hooks."""

import random
from collections.abc import Sequence
from typing import Any

from arena.discovery.candidates import is_script
from arena.discovery.home import home_of
from arena.discovery.libraries import import_libraries
from arena.discovery.manifest import describe
from arena.discovery.plugin import Plugin, load_plugin
from arena.discovery.sources import Source
from arena.process.server import Server, serve


class PluginServer(Server):
    @staticmethod
    def preload(*trusted: Any) -> None:
        import_libraries(*trusted)

    def describe(self, source: Source) -> dict[str, Any]:
        if source.path.is_file() and not source.interface.adapter and is_script(source.path):
            return describe(Plugin([]))
        random.seed(0)
        with home_of(source):
            return describe(load_plugin(source))

    def observe(self, source: Source, hook: str, calls: Sequence[dict[str, Any]]) -> None:
        with home_of(source):
            for arguments in calls:
                load_plugin(source).call(hook, **arguments)


def main() -> None:
    serve(PluginServer())
