"""A player who keeps ending strangers' matches before the deal must stay away from strangers for a while."""

from datetime import datetime, timedelta

from django.db.models import Exists, OuterRef
from django.utils import timezone

from games.matches.models import Match, Seat

LIMIT = 5
WINDOW = 10
COOLDOWN = timedelta(minutes=10)


def recent(player_id: int) -> list[Match]:
    """Those that the player aborted among their last matches from listed tables or pairing, newest first."""
    against_a_person = Seat.objects.filter(match=OuterRef("match"), is_bot=False).exclude(player=player_id)
    seats = Seat.objects.filter(
        Exists(against_a_person),
        player=player_id,
        match__status=Match.Status.ENDED,
        match__listed=True,
        match__invited=None,
        match__tournament="",
    )
    return [seat.match for seat in seats.select_related("match").order_by("-id")[:WINDOW] if seat.aborted]


def cooldown_ends(player_id: int) -> datetime | None:
    """None if the player may use listed tables and pairing now."""
    since = timezone.now() - COOLDOWN
    # Nearly always settles it, without a walk through the player's past.
    if not Seat.objects.filter(player=player_id, aborted=True, match__ended_at__gt=since).exists():
        return None
    ends = [match.ended_at for match in recent(player_id) if match.ended_at]
    return max(ends) + COOLDOWN if len(ends) >= LIMIT and max(ends) > since else None
