"""The Jinja set-up that all the pages and drawings share."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from arena.text.versions import short_version

if TYPE_CHECKING:
    from jinja2 import Environment


def html_templates(*packages: str, **filters: Callable[..., Any]) -> "Environment":
    """The `templates` folders of these packages, searched in order. Every value is escaped."""
    import jinja2

    templates = jinja2.Environment(
        loader=jinja2.ChoiceLoader([jinja2.PackageLoader(package) for package in packages]),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    templates.filters |= {"short_version": short_version, **filters}
    return templates
