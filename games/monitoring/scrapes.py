"""`/metrics`: who may read it. cardgames/health.py sends it here before anything looks at the host or the session."""

import os
import secrets

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest

from games.monitoring import metrics


def answer(request: HttpRequest) -> HttpResponse:
    if not settings.METRICS_TOKEN:
        return _text("Not found.\n", 404)
    if not _has_the_token(request):
        return _text("This needs the site's metrics token, as a bearer token.\n", 401, {"WWW-Authenticate": "Bearer"})
    if request.method not in ("GET", "HEAD"):
        return _text("Use GET.\n", 405, {"Allow": "GET, HEAD"})
    return _text(generate_latest(metrics.current.get()), 200, {"Content-Type": CONTENT_TYPE_PLAIN_0_0_4})


def _has_the_token(request: HttpRequest) -> bool:
    # As the bytes that were sent and the bytes that were set, which need not be ASCII.
    scheme, _, token = request.headers.get("Authorization", "").encode("latin-1", "replace").partition(b" ")
    return scheme.lower() == b"bearer" and secrets.compare_digest(token.strip(), os.fsencode(settings.METRICS_TOKEN))


def _text(body: str | bytes, status: int, headers: dict[str, str] | None = None) -> HttpResponse:
    usual = {"Content-Type": "text/plain; charset=utf-8", "Cache-Control": "no-store"}
    return HttpResponse(body, status=status, headers=usual | (headers or {}))
