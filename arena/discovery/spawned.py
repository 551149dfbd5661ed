"""Makes a new process that a drop-in has started able to unpickle the drop-in's functions."""

from arena.discovery.home import WayHome, home_of
from arena.discovery.importer import Package
from arena.discovery.objects.loading import load_snapshot
from arena.discovery.plugin import load_plugin
from arena.discovery.sources import Source


def come_home(text: str, source: Source) -> WayHome:
    if Package.current is None:
        home_of(source).__enter__()
        if source.is_object:
            load_snapshot(source.path)
        else:
            load_plugin(source)
    return WayHome(text, source)
