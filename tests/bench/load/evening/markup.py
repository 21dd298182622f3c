"""As much of a DOM as htmx needs, by searching the text. A parser would stall the driver for 10 ms a page."""

import re
from html import unescape
from typing import NamedTuple

OPENING = re.compile(r"""<([a-z][\w-]*)((?:[^>"']+|"[^"]*"|'[^']*')*+)>""")
ATTRIBUTE = re.compile(r"""([\w:-]+)(?:=(?:"([^"]*)"|'([^']*)'))?""")
VOID = {"input", "link", "meta", "img", "br", "hr"}


class Element(NamedTuple):
    attributes: dict
    inner: slice
    outer: slice


def element_at(html, start):
    opening = OPENING.match(html, start)
    name, text = opening.groups()
    attributes = {key: unescape(double or single) for key, double, single in ATTRIBUTE.findall(text)}
    inner_end = end = opening.end()
    if name not in VOID:
        depth = 1
        for tag in re.compile(rf"<(/?){name}(?:>|\s)").finditer(html, end):
            depth += -1 if tag[1] else 1
            if not depth:
                inner_end, end = tag.span()
                break
    return Element(attributes, slice(opening.end(), inner_end), slice(start, end))


def having(html, text):
    """The elements whose opening tag holds this text."""
    at = html.find(text)
    while at >= 0:
        yield element_at(html, html.rfind("<", 0, at + 1))
        at = html.find(text, at + 1)


def first(html, text):
    return next(having(html, text), None)


def top_level(html):
    at = 0
    while opening := OPENING.search(html, at):
        yield (element := element_at(html, opening.start()))
        at = element.outer.stop


def fields(html):
    """What a form of these inputs sends if nobody touches it."""
    inputs = (element.attributes for element in having(html, "<input"))
    return {
        each["name"]: each.get("value", "on" if "checked" in each else "")
        for each in inputs
        if "name" in each and (each.get("type") not in ("checkbox", "radio") or "checked" in each)
    }


def replace(html, part, new):
    return html[: part.start] + new + html[part.stop :]
