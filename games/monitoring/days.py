"""How many played, and how much, on each day in UTC."""

from datetime import UTC, date, datetime, time, timedelta
from typing import NamedTuple

from django.core.cache import cache
from django.db.models import Count, Q
from django.utils import timezone

from games.matches.models import Match, Seat

SHOWN = 30
# A match that ended just before midnight may commit just after it.
SETTLED_AFTER = timedelta(minutes=5)
KEPT_FOR = SHOWN * 24 * 3600


class Day(NamedTuple):
    date: date
    players: int
    """People and guests who sat in one of that day's matches."""
    matches: int
    """Those that ended on that day, after the deal, with an account in a seat. An import has none."""


def count(day: date) -> Day:
    start = datetime.combine(day, time.min, UTC)
    ended = Match.objects.filter(ended_at__gte=start, ended_at__lt=start + timedelta(days=1), has_replay=True)
    # Not in the WHERE clause, where it would tempt the database to walk every seat by its player.
    taken = Q(player__isnull=False)
    counts = Seat.objects.filter(match__in=ended).aggregate(
        players=Count("player", distinct=True, filter=Q(is_bot=False)),
        matches=Count("match", distinct=True, filter=taken),
    )
    return Day(day, **counts)


def today() -> Day:
    return count(timezone.now().date())


def latest() -> list[Day]:
    """Oldest first, and today last. A day that is over is counted once."""
    now = timezone.now()
    dates = [now.date() - timedelta(days=back) for back in reversed(range(SHOWN))]
    known = cache.get_many([_key(day) for day in dates if day < (now - SETTLED_AFTER).date()])
    days = [Day(day, *known[_key(day)]) if _key(day) in known else count(day) for day in dates]
    settled = {_key(day.date): day[1:] for day in days if day.date < (now - SETTLED_AFTER).date()}
    if fresh := {key: counts for key, counts in settled.items() if key not in known}:
        cache.set_many(fresh, KEPT_FOR)
    return days


def _key(day: date) -> str:
    return f"played-on:{day}"
