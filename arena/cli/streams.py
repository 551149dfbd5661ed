"""The encoding of the standard streams."""

import os
from typing import TextIO


def set_encoding(stream: TextIO, *, errors: str) -> None:
    """A pipe or a file is in UTF-8, unless PYTHONIOENCODING says otherwise.

    Python would use the locale's encoding, which on Windows lacks most of the world's names.
    """
    if reconfigure := getattr(stream, "reconfigure", None):
        is_settled = stream.isatty() or os.environ.get("PYTHONIOENCODING")
        reconfigure(encoding=None if is_settled else "utf-8", errors=errors)
