"""Keeps other sites away. A page from anywhere can make a browser send requests to this server."""

import socket
from contextlib import suppress
from ipaddress import ip_address
from urllib.parse import urlsplit

from flask import Request
from werkzeug.exceptions import Forbidden

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
        "img-src data:; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


def check_sender(request: Request, listening_on: str) -> None:
    """Another site may link to a page, and nothing more."""
    headers, host = request.headers, request.headers.get("Host", "")
    if not _is_own(host, listening_on):
        raise Forbidden("The arena answers only at the address that it printed.")
    is_link = request.method == "GET" and headers.get("Sec-Fetch-Dest") == "document"
    is_foreign = headers.get("Sec-Fetch-Site") in ("cross-site", "same-site") and not is_link
    if is_foreign or headers.get("Origin", f"http://{host}") != f"http://{host}":
        raise Forbidden("The arena takes no request from another site.")


def _is_own(host: str, listening_on: str) -> bool:
    """Another site can point its own name at this machine, but can't serve from its numbers.

    Any port will do, since a tunnel or a container may change it.
    """
    with suppress(ValueError):
        name = urlsplit(f"//{host}").hostname or ""
        if "@" in host or _is_loopback(listening_on):
            return "@" not in host and _is_loopback(name)
        machine = socket.gethostname().lower()
        names = "localhost", listening_on.lower(), machine, f"{machine}.local"
        return name in names or bool(ip_address(name))
    return False


def _is_loopback(name: str) -> bool:
    with suppress(ValueError):
        return name == "localhost" or ip_address(name).is_loopback
    return False
