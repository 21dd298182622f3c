"""Two players get only so many rated matches a day, so that one cannot farm the other."""

from datetime import datetime, timedelta

from django.utils import timezone

from games.matches.models import Match, Seat
from games.matches.seating import live_at
from games.ratings.models import Result
from games.ratings.results import UNDECIDED

RATED_A_DAY = 10


def reached(first: int, second: int) -> bool:
    """Whether these two players have had today's rated matches, counting those under way.

    A correspondence match from an earlier day counts on the day that it ends, and not on every day between.
    """
    midnight = day_ends() - timedelta(days=1)
    # Simple queries, sifted here: every table waits while Django builds them, since the caller holds SQLite's lock.
    live = live_at(first, Match.Status.RUNNING).values_list("pk", "rated", "seats__player")
    counted = {match_id for match_id, rated, player_id in live if rated and player_id == second}
    slow = Seat.objects.filter(player=first, corresponding=True, match__rated=True)
    rows = slow.values_list("match", "match__status", "match__created_at", "match__seats__player")
    for match_id, status, created_at, player_id in rows:
        if status == Match.Status.RUNNING and created_at >= midnight and player_id == second:
            counted.add(match_id)
    # Last, so that a match which ends meanwhile is not missed.
    played = Result.objects.filter(player=first, opponent=second, match__rated=True, match__ended_at__gte=midnight)
    counted |= {match_id for match_id, why in played.values_list("match", "match__reason") if why not in UNDECIDED}
    return len(counted) >= RATED_A_DAY


def day_ends() -> datetime:
    return timezone.now().replace(hour=0, minute=0, second=0, microsecond=0) + timedelta(days=1)
