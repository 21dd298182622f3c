"""Takes reviews from the queue one at a time, has the process pool make them, and stores them."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from functools import partial
from typing import Any

from channels.db import database_sync_to_async
from django.db import InterfaceError, OperationalError
from django.utils import timezone

from games.engine.game import UnknownRules
from games.matches.durability import redoable
from games.matches.models import Match
from games.pool import lanes
from games.push import topics
from games.replays import review_job, reviews
from games.replays.models import StoredReview
from games.replays.records import packed_log

logger = logging.getLogger(__name__)

# Seconds. Polling finds what a command queued, what a dead process had claimed, and what is to be tried again.
POLL_EVERY = 2.0
RENEW_EVERY = 3.0
# If the process that claimed a review dies, the review is free again after this long.
LEASE = timedelta(seconds=10)
RETRY_AFTER = timedelta(seconds=5)
TRIES = 3

# Not on the thread that every socket's reads share.
_in_thread = partial(database_sync_to_async, thread_sensitive=False)


async def work() -> None:
    """Every process of a site runs one."""
    woken = asyncio.Event()
    topics.current.get().follow(reviews.TOPIC, lambda message: woken.set())
    while True:
        woken.clear()
        try:
            while await do_next():
                pass
        except Exception as error:
            logger.error("Cannot work on reviews: %r", error)
        with suppress(TimeoutError):
            await asyncio.wait_for(woken.wait(), POLL_EVERY)


async def do_next() -> bool:
    """False if there was nothing to do."""
    row = await _in_thread(claim)()
    if row is None:
        return False
    try:
        findings = await _while_holding(row, await _in_thread(job_for)(row.match))
    except (OperationalError, InterfaceError):
        raise  # No fault of this review's. Its lease runs out.
    except Exception:
        logger.exception("The review of match %s failed at try %d of %d", row.pk, row.failures + 1, TRIES)
        await _in_thread(_note_failure)(row)
    else:
        await _in_thread(_settle)(row, StoredReview.State.DONE, findings)
    return True


def claim() -> StoredReview | None:
    free = reviews.queued().exclude(reviews.held())
    while row := free.select_related("match").first():
        unclaimed = StoredReview.objects.filter(pk=row.pk, claims=row.claims, state=StoredReview.State.QUEUED)
        row.claims += 1
        if not row.match.has_replay:
            unclaimed.delete()
            continue
        with redoable():
            if unclaimed.update(claims=row.claims, held_until=timezone.now() + LEASE):
                return row
    return None


def job_for(match: Match) -> Callable[[], str]:
    game = match.rulebook
    return partial(review_job.findings, game, game.options(match.options), packed_log(match.id)[1])


async def _while_holding(row: StoredReview, job: Callable[[], str]) -> str:
    made = asyncio.wrap_future(lanes.current.get().background.submit(job))
    try:
        while not (await asyncio.wait([made], timeout=RENEW_EVERY))[0]:
            await _in_thread(_update)(row, held_until=timezone.now() + LEASE)
        return made.result()
    finally:
        made.cancel()


def _note_failure(row: StoredReview) -> None:
    if row.failures + 1 < TRIES:
        _update(row, failures=row.failures + 1, held_until=timezone.now() + RETRY_AFTER)
    else:
        _settle(row, StoredReview.State.FAILED)


def _settle(row: StoredReview, state: str, findings: str = "") -> None:
    try:
        version = row.match.rulebook.analysis.version
    except UnknownRules:
        version = None
    _update(row, state=state, version=version, findings=findings, asked_by="", held_until=None, since=timezone.now())


@redoable()
def _update(row: StoredReview, **changes: Any) -> None:
    """Does nothing if the lease ran out and another process has taken over."""
    StoredReview.objects.filter(pk=row.pk, claims=row.claims).update(**changes)
