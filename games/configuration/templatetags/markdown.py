"""An administrator's Markdown, as HTML that can run nothing and fetch nothing."""

import re
from functools import lru_cache

from django import template
from django.utils.safestring import SafeString
from markdown_it import MarkdownIt

register = template.Library()

SCHEMES = ("http", "https", "mailto", "tel")


class _Markdown(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        scheme = re.match(r"([^/?#]*):", url)
        return not scheme or scheme[1].lower() in SCHEMES


@register.filter
@lru_cache(maxsize=8)
def markdown(text: str) -> SafeString:
    # Line breaks are kept, for the postal address in an imprint. A reference could repeat a long link without limit.
    parser = _Markdown("commonmark", {"html": False, "breaks": True}).enable("table").disable(["image", "reference"])
    tokens = parser.parse(text)
    headings = [token for token in tokens if token.type in ("heading_open", "heading_close")]
    # The page has its own h1, so the text's highest heading becomes an h2.
    shift = 2 - min((int(token.tag[1]) for token in headings), default=2)
    for token in headings:
        token.tag = f"h{min(int(token.tag[1]) + shift, 6)}"
    for token in tokens:
        # A column's alignment is an inline style, which the Content-Security-Policy forbids.
        token.attrs.pop("style", None)
        if token.type == "table_open":
            # A wide one scrolls, which a keyboard must be able to do.
            token.attrs |= {"class": "table", "tabindex": 0}
    return SafeString(parser.renderer.render(tokens, parser.options, {}))
