"""Error pages that name their cause, where Django would show one page for several."""

import logging
import sys
from collections.abc import Callable

from django.conf import settings
from django.core.exceptions import DisallowedHost
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse
from django.http.request import split_domain_port
from django.template.loader import render_to_string
from django.views import csrf, defaults

from games.engine.game import UnknownRules

logger = logging.getLogger(__name__)

OUTAGES = (OperationalError, InterfaceError)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    could_be_served, _ = split_domain_port(request.headers.get("Host", ""))
    if isinstance(exception, DisallowedHost) and (settings.SITE_URL or could_be_served):
        return _page("400_host.html", 400)
    return defaults.bad_request(request, exception)


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    """Reloading the form, which is the usual advice, mends neither of these."""
    if reason.startswith(("Origin checking failed", "Referer checking failed")):
        return _page("403_origin.html", 403)
    return csrf.csrf_failure(request, reason)


def server_error(request: HttpRequest) -> HttpResponse:
    """The database can fail in a middleware too, where `OutagePage` does not see it."""
    if isinstance(sys.exception(), UnknownRules):
        return _page("500_rules.html", 500)
    return _outage() if isinstance(sys.exception(), OUTAGES) else defaults.server_error(request)


class OutagePage:
    """Last, and synchronous: all the middleware above then runs in one visit to a thread instead of two each."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        return self.get_response(request)

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not isinstance(error, OUTAGES):
            return None
        logger.error("The database failed: %s", error)
        return _outage()


def busy(headers: dict[str, str]) -> HttpResponse:
    return _page("503_busy.html", 503, headers)


def _outage() -> HttpResponse:
    return _page("503.html", 503, {"Retry-After": "5"})


def _page(template: str, status: int, headers: dict[str, str] | None = None) -> HttpResponse:
    """Without the request, since its host, its login or the database is what failed."""
    return HttpResponse(render_to_string(template, {"site_url": settings.SITE_URL}), status=status, headers=headers)
