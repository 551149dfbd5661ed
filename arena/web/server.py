"""Listens on an address, and serves the app until Ctrl-C."""

import errno
import logging
import socket
from collections.abc import Callable
from contextlib import closing

import waitress

from arena.api.errors import ArenaError, UsageError
from arena.api.limits import check_number
from arena.web.app import create_app
from arena.web.site import Settings, Site

_THREADS = 16
_MAX_BODY = 2**16


def serve(settings: Settings, port: int, announce: Callable[[str], None]) -> None:
    """`announce` is told the address, once a browser can open it."""
    check_number("port", port, 0, 2**16 - 1)
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # A busy moment is no news.
    with _listen(settings.host, port) as listener, closing(Site(settings)) as site:
        server = waitress.create_server(
            create_app(site), sockets=[listener], threads=_THREADS, max_request_body_size=_MAX_BODY
        )
        announce(_address(*listener.getsockname()[:2]))
        server.run()


def _listen(host: str, port: int) -> socket.socket:
    """Waitress's own socket would share a busy port in silence on Windows."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family)
    except (OSError, TypeError) as error:
        if getattr(error, "errno", None) in (errno.EADDRINUSE, errno.EACCES):
            raise ArenaError(
                f"port {port} is in use, or is not yours to take",
                hint="choose another with --port, or any free one with --port 0",
            ) from None
        raise UsageError(
            f"{host!r:.60} is no address of this machine",
            hint="give --host one with no port, or 0.0.0.0 for all of them",
        ) from None


def _address(host: str, port: int) -> str:
    name = socket.gethostname() if host in ("0.0.0.0", "::") else host
    return f"http://[{name}]:{port}/" if ":" in name else f"http://{name}:{port}/"
