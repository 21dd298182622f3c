"""Sockets that carry a cookie must come from this site's own pages."""

import logging
from typing import Any
from urllib.parse import urlsplit

from channels.security.websocket import WebsocketDenier
from django.conf import settings
from django.http.request import split_domain_port, validate_host

logger = logging.getLogger(__name__)


class SameOriginOnly:
    """Channels' own validator ignores the port, and cookies do too."""

    def __init__(self, application: Any) -> None:
        self.application = application

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        headers = dict(scope["headers"])
        origin, host = (headers.get(name, b"").decode("latin-1").lower() for name in (b"origin", b"host"))
        if _is_ours(origin, host):
            await self.application(scope, receive, send)
        else:
            logger.warning(
                "Refused a socket from a page at %.200r. If that is this site's address, set CARDGAMES_URL to it.",
                origin,
            )
            await WebsocketDenier.as_asgi()(scope, receive, send)


def _is_ours(origin: str, host: str) -> bool:
    if settings.SITE_URL:
        site = urlsplit(settings.SITE_URL.lower())
        default_port = ":443" if site.scheme == "https" else ":80"
        return origin == f"{site.scheme}://{site.netloc.removesuffix(default_port)}"
    known = validate_host(split_domain_port(host)[0], settings.ALLOWED_HOSTS)
    return known and origin in (f"http://{host}", f"https://{host}")
