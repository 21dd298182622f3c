"""The banner as a region of every page, which the page's socket keeps fresh."""

from django.db import Error
from django.template.loader import render_to_string

from games.configuration.models import SiteSettings

REGION = "site-banner"


def regions(text: str) -> dict[str, str]:
    return {REGION: render_to_string("configuration/_banner.html", {"text": text})}


def stored() -> dict[str, str]:
    """While the database is away, a page keeps the banner that it has, and its socket."""
    try:
        return regions(SiteSettings.load().banner)
    except Error:
        return {}
