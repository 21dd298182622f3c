"""Two players get only so many rated matches a day, so that one cannot farm the other."""

from datetime import datetime
from typing import Any

from django.db.models import Exists, OuterRef
from django.dispatch import receiver
from django.utils import timezone

from games.matches.models import Match, Seat
from games.matches.signals import match_seated
from games.ratings.models import Result, Standing
from games.ratings.results import UNDECIDED
from games.rules import GAMES

RATED_A_DAY = 10


@receiver(match_seated)
def make_casual_beyond_the_limit(match: Match, **_: Any) -> None:
    if not match.rated:
        return
    first, second = sorted(seat.player_id for seat in match.seats.all() if seat.player_id)
    # The same row whatever the game and whoever hosts, so two matches cannot both be the pair's tenth.
    Standing.locked(first, min(GAMES))
    if reached(first, second, apart_from=match.pk):
        match.make_casual(Match.CasualReason.DAILY_LIMIT)


def reached(first: int, second: int, apart_from: str = "") -> bool:
    """Whether these two players have had today's rated matches, counting those under way."""
    midnight = day_began()
    running = Match.objects.filter(_seats(first), _seats(second), status=Match.Status.RUNNING, rated=True)
    played = Result.objects.filter(player=first, opponent=second, match__rated=True, match__ended_at__gte=midnight)
    # One query, so that a match which ends meanwhile is counted once.
    others = (
        running.exclude(pk=apart_from).values("pk").union(played.exclude(match__reason__in=UNDECIDED).values("match"))
    )
    return others.count() >= RATED_A_DAY


def day_began() -> datetime:
    return timezone.now().replace(hour=0, minute=0, second=0, microsecond=0)


def _seats(player_id: int) -> Exists:
    return Exists(Seat.objects.filter(match=OuterRef("pk"), player=player_id))
