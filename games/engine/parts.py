"""A piece of a page, as plain data: comparing two is far cheaper than rendering them."""

from collections.abc import Hashable
from typing import TypeAlias

Part: TypeAlias = tuple[str, tuple[tuple[str, Hashable], ...]]
# Element id to contents.
Regions: TypeAlias = dict[str, Part]


def part(template: str, /, **context: Hashable) -> Part:
    """Equal parts are rendered once for the whole site, so keep ever-changing values in parts of their own."""
    return template, tuple(context.items())
