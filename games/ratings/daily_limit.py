"""Two players get only so many rated matches a day, so that one cannot farm the other."""

from datetime import datetime, timedelta

from django.db.models import Q
from django.utils import timezone

from games.matches.models import Match
from games.matches.seating import sitting_at
from games.ratings.models import Result
from games.ratings.results import UNDECIDED

RATED_A_DAY = 10


def reached(first: int, second: int) -> bool:
    """Whether these two players have had today's rated matches, counting those under way.

    A correspondence match from an earlier day counts on the day that it ends, and not on every day between.
    """
    midnight = day_ends() - timedelta(days=1)
    together = sitting_at(first, Match.Status.RUNNING) & sitting_at(second, Match.Status.RUNNING)
    running = together.filter(Q(correspondence=False) | Q(created_at__gte=midnight), rated=True)
    played = Result.objects.filter(player=first, opponent=second, match__rated=True, match__ended_at__gte=midnight)
    # One query, so that a match which ends meanwhile is counted once.
    return (
        running.values("pk").union(played.exclude(match__reason__in=UNDECIDED).values("match")).count() >= RATED_A_DAY
    )


def day_ends() -> datetime:
    return timezone.now().replace(hour=0, minute=0, second=0, microsecond=0) + timedelta(days=1)
