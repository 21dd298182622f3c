"""What is going on now. The admin and `/metrics` both read it here, so they cannot disagree."""

from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from django.conf import settings
from django.db.models import Count, Min, OuterRef, Q, Subquery
from django.utils import timezone

from games.lobby import lists
from games.matches.models import CORRESPONDENCE, LIVE, FollowUp, Match
from games.replays.models import StoredReview
from games.tournaments.models import Tournament

GIVEN_UP_COUNTS_FOR = timedelta(days=1)


class Running(NamedTuple):
    live: int
    correspondence: int
    tournaments: int


class Backlog(NamedTuple):
    waiting: int
    oldest: datetime | None
    failing: int


def running() -> Running:
    matches = Match.objects.filter(status=Match.Status.RUNNING)
    tournaments = Tournament.objects.filter(state=Tournament.State.RUNNING)
    return Running(matches.filter(LIVE).count(), matches.filter(CORRESPONDENCE).count(), tournaments.count())


def people_online() -> int:
    return len(lists.online())


def follow_ups() -> Backlog:
    # Not a join, which PostgreSQL may begin from the side of every match.
    ended_at = Subquery(Match.objects.filter(pk=OuterRef("match")).values("ended_at"))
    # An attempt is counted when it begins, so only a second one shows that the first failed.
    failing = Count("pk", filter=Q(attempts__gt=1))
    return Backlog(**FollowUp.objects.aggregate(waiting=Count("pk"), oldest=Min(ended_at), failing=failing))


def reviews() -> Backlog:
    queued = StoredReview.objects.filter(state=StoredReview.State.QUEUED).aggregate(
        waiting=Count("pk"), oldest=Min("since"), failing=Count("pk", filter=Q(failures__gt=0))
    )
    # Naming every priority lets the index skip the older ones.
    failed = StoredReview.objects.filter(state=StoredReview.State.FAILED, priority__in=StoredReview.Priority.values)
    queued["failing"] += failed.filter(since__gte=timezone.now() - GIVEN_UP_COUNTS_FOR).count()
    return Backlog(**queued)


def last_backup() -> datetime | None:
    try:
        return datetime.fromtimestamp(settings.LAST_BACKUP_FILE.stat().st_mtime, UTC)
    except OSError:
        return None
