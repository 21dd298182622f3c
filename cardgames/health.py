"""`/healthz`, and what visitors get while the database is away."""

import logging
from collections.abc import Callable

from django.conf import settings
from django.db import Error, InterfaceError, OperationalError, transaction
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string

from cardgames.logs import one_line
from games.live.hall import hall
from games.matches.models import Match

logger = logging.getLogger(__name__)


def answer_probes(get_response: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    """Not a view, since a load balancer asks each process by its own address and over plain http."""
    return lambda request: _report() if request.path == "/healthz" else get_response(request)


def database_fault() -> str:
    try:
        # It changes no row, but a database that is locked or read-only turns it down.
        with transaction.atomic():
            Match.objects.filter(pk="").update(listed=False)
    except Error as error:
        return one_line(error)
    return ""


def redis_fault() -> str:
    from redis import RedisError

    from cardgames.cache import client

    try:
        client(settings.REDIS_URL).get_client().ping()
    except (RedisError, TypeError, ValueError) as error:  # The last two are for a bad option in the address.
        return one_line(error)
    return ""


def _report() -> HttpResponse:
    faults = {"database": database_fault(), "writer": "" if hall.store.healthy else "it cannot store moves"}
    if settings.REDIS_URL:
        faults["redis"] = redis_fault()
    for part, fault in faults.items():
        if fault:
            logger.error("Health check of the %s failed: %s", part, fault)
    report = {part: "failing" if fault else "ok" for part, fault in faults.items()}
    return JsonResponse(report, status=503 if any(faults.values()) else 200, headers={"Cache-Control": "no-store"})


class OutagePage:
    """Last, and synchronous: all the middleware above then runs in one visit to a thread instead of two each."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        return self.get_response(request)

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not isinstance(error, OperationalError | InterfaceError):
            return None
        logger.error("The database failed: %s", error)
        return HttpResponse(render_to_string("500.html"), status=503, headers={"Retry-After": "5"})
