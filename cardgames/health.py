"""`/healthz`, and the way to `/metrics`."""

import logging
import secrets
import shutil
from collections.abc import Callable

from django.conf import settings
from django.contrib.sessions.models import Session
from django.db import Error, connection, transaction
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils import timezone

from cardgames.logs import one_line
from games.live import registry
from games.monitoring import scrapes

logger = logging.getLogger(__name__)

# SQLite writes over its old log for a while, so a write can succeed on a disk that has no room for the next.
LEAST_FREE = 1024 * 1024


def answer_probes(get_response: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    """Not views, since a load balancer or Prometheus asks each process by its own address and over plain http."""
    probes = {"/healthz": _report, "/metrics": scrapes.answer}
    return lambda request: probes.get(request.path, get_response)(request)


def database_fault() -> str:
    try:
        # It leaves no row behind, but it must reach the disk as a move would.
        with transaction.atomic():
            Session.objects.create(session_key=secrets.token_hex(16), expire_date=timezone.now()).delete()
        if connection.vendor == "sqlite" and shutil.disk_usage(settings.DATA_DIR).free < LEAST_FREE:
            return f"the disk that holds {settings.DATA_DIR} is full"
    except (Error, OSError) as error:
        return one_line(error)
    return ""


def redis_fault() -> str:
    from django_redis import get_redis_connection
    from redis import RedisError

    try:
        get_redis_connection("redis").ping()
    except (RedisError, TypeError, ValueError) as error:  # The last two are for a bad option in the address.
        return one_line(error)
    return ""


def _report(request: HttpRequest) -> HttpResponse:
    writes = registry.current.get().store.healthy
    faults = {"database": database_fault(), "writer": "" if writes else "it cannot store moves"}
    if settings.REDIS_URL:
        faults["redis"] = redis_fault()
    for part, fault in faults.items():
        if fault:
            logger.error("Health check of the %s failed: %s", part, fault)
    report = {part: "failing" if fault else "ok" for part, fault in faults.items()}
    return JsonResponse(report, status=503 if any(faults.values()) else 200, headers={"Cache-Control": "no-store"})
