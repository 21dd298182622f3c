"""Removing what has expired, so that the operator needs no scheduled job."""

import asyncio

from channels.db import database_sync_to_async
from django.contrib.sessions.models import Session
from django.utils import timezone

from games.accounts import held_names, login_links

EVERY = 3600
# Moves wait while SQLite is written to, and a site that never cleared its logins has many.
BATCH = 500
BETWEEN_BATCHES = 0.5


async def clear_all() -> None:
    while await database_sync_to_async(clear_expired)():  # noqa: ASYNC110
        await asyncio.sleep(BETWEEN_BATCHES)


def clear_expired() -> bool:
    """Whether more may be left."""
    held_names.clear_lapsed()
    login_links.clear_old()
    expired = Session.objects.filter(expire_date__lt=timezone.now())
    if keys := list(expired.values_list("pk", flat=True)[:BATCH]):
        expired.filter(pk__in=keys).delete()
    return len(keys) == BATCH
