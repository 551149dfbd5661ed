"""What `multiprocessing` runs as the main module of a process that it spawns for a drop-in."""

import json
import os

from arena.discovery.home import VARIABLE, home_of
from arena.discovery.interface import Interface
from arena.discovery.sources import Source

if __name__ == "__mp_main__":
    name, origin, entry_point, stamp, *_, (library, *_) = json.loads(os.environ[VARIABLE])
    home = home_of(Source(name, origin, entry_point, stamp, interface=Interface(tuple(library))))
    home.__enter__()
    home.import_modules()
