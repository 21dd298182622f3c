"""Two players get only so many rated matches a day, so that one cannot farm the other."""

from typing import Any

from django.db.models import Exists, OuterRef
from django.dispatch import receiver
from django.utils import timezone

from games.matches.models import Match, Seat
from games.matches.signals import match_seated
from games.ratings.models import Standing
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
    theirs = Match.objects.filter(_seats(first), _seats(second), rated=True).exclude(pk=match.pk)
    midnight = timezone.now().replace(hour=0, minute=0, second=0, microsecond=0)
    running = theirs.filter(status=Match.Status.RUNNING).values("pk")
    played = theirs.filter(ended_at__gte=midnight).exclude(reason__in=UNDECIDED).values("pk")
    if running.union(played).count() >= RATED_A_DAY:
        match.rated = False
        match.save(update_fields=["rated"])


def _seats(player_id: int) -> Exists:
    return Exists(Seat.objects.filter(match=OuterRef("pk"), player=player_id))
