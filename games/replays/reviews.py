"""Reading stored reviews, and asking for those that are missing. review_worker.py makes them."""

import logging
from collections.abc import Sequence
from contextlib import suppress
from datetime import timedelta
from typing import Any, NamedTuple

import msgspec
from django.db import IntegrityError, OperationalError, transaction
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.crypto import salted_hmac

from games.accounts import limits
from games.engine.game import Review, UnknownRules
from games.matches.models import Match
from games.push import topics
from games.push.messages import Changed
from games.replays.models import StoredReview

logger = logging.getLogger(__name__)

State, Priority = StoredReview.State, StoredReview.Priority

TOPIC = "reviews"
# How many of one address's reviews go to the front of the queue. Its others wait until there is nothing else to do.
AWAITED_AT_ONCE = 2
AWAITED_AN_HOUR = 120
# The cause may have passed, such as a machine that was out of memory.
FAILURE_STANDS_FOR = timedelta(hours=1)
# A hold that ends later than this was written before the system clock was set back.
LONGEST_HOLD = timedelta(minutes=1)


class Progress(NamedTuple):
    review: Review | None = None
    failed: bool = False
    working: bool = False
    ahead: int = 0
    """How many others will be done first, if nobody asks for more."""

    @property
    def pending(self) -> bool:
        return self.review is None and not self.failed


def stored(matches: Sequence[Match]) -> dict[str, Review]:
    """The current reviews of these matches, by ID. The missing ones are queued, behind those that are waited for."""
    shown = [match for match in matches if match.has_replay]
    rows = StoredReview.objects.in_bulk([match.id for match in shown])
    found, missing = {}, []
    for match in shown:
        with suppress(UnknownRules):
            if (review := _decoded(match, rows.get(match.id))) is not None:
                found[match.id] = review
            elif _needs_queueing(match, rows.get(match.id)):
                missing.append(match)
    if missing:
        # A page can do without them, also while the database takes no writes.
        with suppress(OperationalError):
            _queue(missing, rows, Priority.BACKGROUND)
    return found


def queue(match: Match) -> None:
    """The follow-up to an ending. A player may have been quicker, and opened the replay."""
    _queue([match], {}, Priority.BACKGROUND)


def ask(match: Match, address: str) -> Progress:
    """For a visitor who waits for this review, and asks again until it is no longer pending."""
    row = StoredReview.objects.filter(match=match).first()
    if (review := _decoded(match, row)) is not None:
        return Progress(review)
    is_missing = _needs_queueing(match, row)
    if row and row.state == State.FAILED and not is_missing:
        return Progress(failed=True)
    try:
        if is_missing:
            _queue([match], {match.id: row} if row else {}, Priority.OVER_LIMIT)
        if is_missing or (row and row.priority != Priority.AWAITED):
            _bring_forward(match, address)
    except OperationalError as error:
        logger.error("Cannot queue the review of match %s: %s", match.id, error)
    return _place(match)


def queued() -> QuerySet[StoredReview]:
    """In the order in which they are done."""
    return StoredReview.objects.filter(state=State.QUEUED).order_by("priority", "since")


def held() -> Q:
    now = timezone.now()
    return Q(held_until__range=(now, now + LONGEST_HOLD))


def _decoded(match: Match, row: StoredReview | None) -> Review | None:
    analysis = match.rulebook.analysis
    if row and row.state == State.DONE and row.version == analysis.version:
        with suppress(msgspec.DecodeError):
            return msgspec.json.decode(row.findings, type=analysis.shape)
    return None


def _needs_queueing(match: Match, row: StoredReview | None) -> bool:
    """Of a match without a current review."""
    if row and row.state == State.FAILED and row.version == match.rulebook.analysis.version:
        return abs(timezone.now() - row.since) > FAILURE_STANDS_FOR
    return not row or row.state != State.QUEUED


@transaction.atomic
def _queue(matches: Sequence[Match], rows: dict[str, StoredReview], priority: int) -> None:
    """`rows` are as they were read. One that has been queued or made again since then is left alone."""
    fresh: dict[str, Any] = {"state": State.QUEUED, "priority": priority, "since": timezone.now()}
    new = [StoredReview(match=match, **fresh) for match in matches if match.id not in rows]
    StoredReview.objects.bulk_create(new, ignore_conflicts=True)
    for row in (rows[match.id] for match in matches if match.id in rows):
        unchanged = StoredReview.objects.filter(pk=row.pk, state=row.state, claims=row.claims)
        unchanged.update(**fresh, findings="", failures=0)
    topics.publish(TOPIC, Changed())


def _bring_forward(match: Match, address: str) -> None:
    """An address has a few tickets, and gets each back when its review is done."""
    tickets = {
        salted_hmac("review", f"{n} {address}", algorithm="sha256").hexdigest()[:16] for n in range(AWAITED_AT_ONCE)
    }
    free = tickets.difference(queued().filter(priority=Priority.AWAITED).values_list("asked_by", flat=True))
    if free and limits.allow("review", address, AWAITED_AN_HOUR, 3600):
        behind = queued().filter(match=match, priority__gt=Priority.AWAITED)
        # Another request may have taken that ticket meanwhile.
        with suppress(IntegrityError), transaction.atomic():
            behind.update(priority=Priority.AWAITED, since=timezone.now(), asked_by=min(free))


def _place(match: Match) -> Progress:
    row = StoredReview.objects.filter(match=match).first()
    if (review := _decoded(match, row)) is not None:
        return Progress(review)
    if not row or row.state != State.QUEUED:
        return Progress()
    if queued().filter(held(), match=match).exists():
        return Progress(working=True)
    earlier = Q(priority__lt=row.priority) | Q(priority=row.priority, since__lt=row.since)
    return Progress(ahead=queued().filter(earlier | (held() & Q(failures=0))).count())
