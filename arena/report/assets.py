"""A page's one style sheet and one script, joined from the files in `styles` and `scripts`."""

import base64
import hashlib
from collections.abc import Sequence
from importlib.resources import files

from markupsafe import Markup


def joined(folder: str, names: Sequence[str], suffix: str, package: str = "arena.report") -> Markup:
    own = files(package) / folder
    return Markup("\n".join((own / f"{name}.{suffix}").read_text("utf-8") for name in names))


def digest(source: str) -> str:
    """How a Content-Security-Policy names the script or the style sheet."""
    return f"sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}"
