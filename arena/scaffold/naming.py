"""Turns any name into a valid module name and class name."""

import keyword
import re
import sys
import unicodedata
from importlib.util import find_spec

_MAX_MODULE = 40
# Discovery and pytest pass over these, and Windows keeps the last few for its devices.
_RESERVED = re.compile(
    r"\d.*|tests?(_.*)?|.*_test|conftest|setup|venv|node_modules|con|prn|aux|nul|(com|lpt)\d"
)


def module_name(name: str, kind: str) -> str:
    """An importable name that hides no other module."""
    letters = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
    module = "_".join(re.findall("[a-z0-9]+", letters.lower()))[:_MAX_MODULE].rstrip("_")
    if not module:
        return f"my_{kind}"
    return f"my_{module}_{kind}" if _is_taken(module) else module


def class_name(module: str, role: str) -> str:
    return module.title().replace("_", "").removesuffix(role) + role


def _is_taken(module: str) -> bool:
    if keyword.iskeyword(module) or module in sys.stdlib_module_names:
        return True
    if _RESERVED.fullmatch(module):
        return True
    found = find_spec(module)
    return found is not None and found.origin is not None  # A mere folder has no origin.
