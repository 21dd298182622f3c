"""Who is really asking, and over what, when reverse proxies stand in front."""

import ipaddress
import logging
from contextlib import suppress
from typing import Any

from django.conf import settings

from games.accounts import limits

logger = logging.getLogger(__name__)


class BehindProxies:
    """Each proxy appends to what it was sent, so only the last CARDGAMES_PROXIES entries are not the client's own."""

    def __init__(self, application: Any) -> None:
        self.application = application

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        # This server speaks no TLS, so an https address means that something in front of it does.
        secure = settings.SITE_URL.startswith("https:")
        scope = dict(scope)
        if count := settings.PROXIES:
            if client := forwarded_client(scope):
                scope["client"] = client
            if schemes := _listed(scope, b"x-forwarded-proto")[-count:]:
                secure = schemes[0].lower() in ("https", "wss")
        scope["scheme"] = ("ws" if scope["type"] == "websocket" else "http") + ("s" if secure else "")
        _warn_of_misconfiguration(scope, secure)
        await self.application(scope, receive, send)


def forwarded_client(scope: Any) -> list[Any] | None:
    if settings.PROXIES and len(addresses := _listed(scope, b"x-forwarded-for")) >= settings.PROXIES:
        with suppress(ValueError):
            return [_address(addresses[-settings.PROXIES]), 0]
    return None


def client_address(scope: Any) -> str:
    """The address that limits count by, in a scope that has passed `BehindProxies`."""
    return limits.address_of((scope.get("client") or [""])[0])


def _warn_of_misconfiguration(scope: Any, secure: bool) -> None:
    """Each of these would otherwise show only as something else: a rate limit, a lost connection, endless redirects."""
    headers, forwarded = dict(scope["headers"]), len(_listed(scope, b"x-forwarded-for"))
    if forwarded and not settings.PROXIES:
        logger.warning(
            "A request came with X-Forwarded-For. If a proxy of yours added it, set CARDGAMES_PROXIES, "
            "or all visitors will share the rate limits of the proxy's address."
        )
    if forwarded < settings.PROXIES and scope["path"] not in ("/healthz", "/metrics"):
        logger.warning(
            "CARDGAMES_PROXIES is %d, but a request's X-Forwarded-For listed %d. Unless each proxy appends to it, "
            "all visitors share the rate limits of the proxy's address.",
            settings.PROXIES,
            forwarded,
        )
    if scope["type"] == "http" and b"sec-websocket-key" in headers:
        logger.warning(
            "A WebSocket handshake arrived as a plain request, so no match can be played on it. "
            "The proxy must speak HTTP/1.1 and pass on the Upgrade and Connection headers."
        )
    # Browsers send this header over https only.
    if settings.SITE_URL.startswith("https:") and not secure and b"sec-fetch-mode" in headers:
        logger.warning(
            "X-Forwarded-Proto says http of a request that was made over https, so it will be redirected without end. "
            "The proxy must give the visitor's own scheme."
        )


def _listed(scope: Any, header: bytes) -> list[str]:
    lines = (value.decode("latin-1") for name, value in scope["headers"] if name == header)
    return [entry.strip() for line in lines for entry in line.split(",")]


def _address(entry: str) -> str:
    """Some proxies add the client's port."""
    if entry.startswith("["):
        entry = entry[1:].partition("]")[0]
    elif entry.count(":") == 1:
        entry = entry.partition(":")[0]
    return str(ipaddress.ip_address(entry))
