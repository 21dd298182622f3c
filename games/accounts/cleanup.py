"""Removing what has expired, so that the operator needs no scheduled job."""

import asyncio
import logging

from channels.db import database_sync_to_async
from django.contrib.sessions.models import Session
from django.db import Error
from django.utils import timezone

from games.accounts import held_names

logger = logging.getLogger(__name__)

EVERY = 3600
# Moves wait while SQLite is written to, and a site that never cleared its logins has many.
BATCH = 500
BETWEEN_BATCHES = 0.5


async def clear_for_ever() -> None:
    """Every process of a site may run this."""
    while True:
        try:
            more = await database_sync_to_async(clear_expired)()
        except Error as error:
            more = False
            logger.warning("Could not clear what has expired: %s", error)
        await asyncio.sleep(BETWEEN_BATCHES if more else EVERY)


def clear_expired() -> bool:
    """Whether more may be left."""
    held_names.clear_lapsed()
    expired = Session.objects.filter(expire_date__lt=timezone.now())
    if keys := list(expired.values_list("pk", flat=True)[:BATCH]):
        expired.filter(pk__in=keys).delete()
    return len(keys) == BATCH
