"""Who is really asking, and over what, when reverse proxies stand in front."""

import ipaddress
from contextlib import suppress
from typing import Any

from django.conf import settings


class BehindProxies:
    """Each proxy appends to what it was sent, so only the last CARDGAMES_PROXIES entries are not the client's own."""

    def __init__(self, application: Any) -> None:
        self.application = application

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        # This server speaks no TLS, so an https address means that something in front of it does.
        secure = settings.SITE_URL.startswith("https:")
        scope = dict(scope)
        if count := settings.PROXIES:
            if len(addresses := _listed(scope, b"x-forwarded-for")) >= count:
                with suppress(ValueError):
                    scope["client"] = [_address(addresses[-count]), 0]
            if schemes := _listed(scope, b"x-forwarded-proto")[-count:]:
                secure = schemes[0].lower() in ("https", "wss")
        scope["scheme"] = ("ws" if scope["type"] == "websocket" else "http") + ("s" if secure else "")
        await self.application(scope, receive, send)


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
