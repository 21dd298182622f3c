"""Sockets that carry a cookie must come from this site's own pages."""

from typing import Any
from urllib.parse import urlsplit

from channels.security.websocket import WebsocketDenier
from django.conf import settings
from django.http.request import split_domain_port, validate_host


class SameOriginOnly:
    """Channels' own validator ignores the port, and cookies do too."""

    def __init__(self, application: Any) -> None:
        self.application = application

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        headers = dict(scope["headers"])
        origin, host = (headers.get(name, b"").decode("latin-1").lower() for name in (b"origin", b"host"))
        application = self.application if _is_ours(origin, host) else WebsocketDenier.as_asgi()
        await application(scope, receive, send)


def _is_ours(origin: str, host: str) -> bool:
    if settings.SITE_URL:
        site = urlsplit(settings.SITE_URL.lower())
        default_port = ":443" if site.scheme == "https" else ":80"
        return origin == f"{site.scheme}://{site.netloc.removesuffix(default_port)}"
    known = validate_host(split_domain_port(host)[0], settings.ALLOWED_HOSTS)
    return known and origin in (f"http://{host}", f"https://{host}")
