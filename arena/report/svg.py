"""Matplotlib's SVG, made part of the page: the style sheet colours it, and it holds no style."""

import io
import re
from collections.abc import Mapping
from xml.etree import ElementTree

from markupsafe import Markup
from matplotlib.axes import Axes

Marks = Mapping[str, tuple[str, Mapping[str, str]]]
"""For an artist's `gid`: its tooltip, and the attributes of its group."""

_COORDINATE = re.compile(r"(\.\d)\d+")
_DROPPED = ("metadata", "style", "clipPath")
_KEPT = ("d", "x", "y", "transform", "viewBox", "href")
_ANCHOR = re.compile(r"text-anchor: (\w+)")


def inline(axes: Axes, name: str, description: str, marks: Marks) -> Markup:
    """`name` is the element's id, and keeps apart the ids of the charts that share a page."""
    file = io.BytesIO()
    axes.figure.figure.savefig(file, format="svg")
    root = ElementTree.fromstring(file.getvalue())
    for element in root.iter():
        element.tag = _local(element.tag)
    for parent in list(root.iter()):
        parent[:] = [child for child in parent if child.tag not in _DROPPED]
    for element in list(root.iter()):
        _restyle(element, name, marks)
    root.attrib |= {"id": name, "class": "chart", "role": "img", "aria-label": description}
    return Markup(ElementTree.tostring(root, encoding="unicode"))


def _restyle(element: ElementTree.Element, name: str, marks: Marks) -> None:
    given = {_local(key): value for key, value in element.attrib.items()}
    kept = {key: given[key] for key in _KEPT if key in given}
    if "d" in kept:
        kept["d"] = " ".join(_COORDINATE.sub(r"\1", kept["d"]).split())
    if "href" in kept:
        kept["href"] = f"#{name}-{kept['href'][1:]}"
    if anchor := _ANCHOR.search(given.get("style", "")):
        kept["text-anchor"] = anchor[1]
    if element.tag == "path" and "id" in given:  # A marker, which each point refers to.
        kept["id"] = f"{name}-{given['id']}"
    if mark := marks.get(given.get("id", "")):
        tooltip, attributes = mark
        kept |= attributes
        ElementTree.SubElement(element, "title").text = tooltip
    element.attrib, element.tail = kept, None
    element.text = element.text if element.tag == "text" else None


def _local(name: str) -> str:
    return name.rpartition("}")[2]
