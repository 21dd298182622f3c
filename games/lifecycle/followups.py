"""Work that must follow an ending, but need not hold it up: a row that a worker claims, does and deletes."""

import asyncio
import logging
from contextlib import suppress
from datetime import timedelta

from channels.db import database_sync_to_async
from django.db import InterfaceError, OperationalError, transaction
from django.utils import timezone
from django.utils.module_loading import import_string

from games import hooks
from games.matches.durability import redoable
from games.matches.models import FollowUp, Match
from games.push import right_of_way, topics
from games.push.messages import Changed

logger = logging.getLogger(__name__)

TOPIC = "follow-ups"
# In seconds. Polling finds what a command stored, what a dead process had claimed, and what is to be tried again.
POLL_EVERY = 2.0
# The moves that waited for the ending go first: this work would compete with them for the interpreter.
HEAD_START = 0.05
FIRST_WAIT = timedelta(seconds=10)
LONGEST_WAIT = timedelta(hours=1)


def schedule(match: Match, *steps: str) -> None:
    """In the ending's transaction. The steps are keys of `hooks.FOLLOW_UPS`."""
    FollowUp.objects.bulk_create(FollowUp(match=match, step=step) for step in steps)
    topics.publish(TOPIC, Changed())


async def work() -> None:
    """The worker. Every process of a site runs one."""
    woken = asyncio.Event()
    topics.current.get().follow(TOPIC, lambda message: woken.set())
    while True:
        woken.clear()
        try:
            # Not on the thread that every socket's reads share.
            for follow_up in await database_sync_to_async(due, thread_sensitive=False)():
                await database_sync_to_async(attempt, thread_sensitive=False)(follow_up)
        except Exception as error:
            logger.error("Cannot work on follow-ups: %r", error)
        with suppress(TimeoutError):
            await asyncio.wait_for(woken.wait(), POLL_EVERY)
            await asyncio.sleep(HEAD_START)


def due() -> list[FollowUp]:
    """Oldest first. A time further ahead than any wait was written before the system clock was set back."""
    now = timezone.now()
    waiting = FollowUp.objects.exclude(retry_at__range=(now, now + LONGEST_WAIT))
    return list(waiting.select_related("match").order_by("pk"))


@right_of_way.giving_way()
@redoable()
def attempt(follow_up: FollowUp) -> None:
    """Claiming it sets the time of the next try, so a step that fails and a process that dies need no clearing up."""
    row, attempts = FollowUp.objects.filter(pk=follow_up.pk), follow_up.attempts + 1
    wait = min(FIRST_WAIT * 2 ** min(follow_up.attempts, 20), LONGEST_WAIT)
    if not row.filter(attempts=follow_up.attempts).update(attempts=attempts, retry_at=timezone.now() + wait):
        return
    try:
        step = hooks.FOLLOW_UPS[follow_up.step]
        subject = import_string(step.compute)(follow_up.match) if step.compute else follow_up.match
        with transaction.atomic():
            # If this took so long that another process tried too, only one of the two finds the row.
            if row.delete()[0]:
                import_string(step.store)(subject)
    except Exception as error:
        is_outage = isinstance(error, OperationalError | InterfaceError)
        message = "Follow-up %s failed at attempt %d, and is tried again in %s: %r"
        logger.error(message, follow_up, attempts, wait, error, exc_info=not is_outage)
