"""Which correspondence matches want a player: those where it is their move, and results that they have not seen."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from django.conf import settings
from django.db.models import F, OuterRef, Q, Subquery
from django.utils import timezone

from games.accounts.models import Player
from games.correspondence.models import Visit
from games.matches.models import Match, Seat

RESULT_IS_NEWS_FOR = timedelta(days=30)
# Somebody who is going through their matches gets to this one without a mail.
MAIL_AFTER = timedelta(minutes=1)


class Turn(NamedTuple):
    match_id: str
    opponent: str
    due_at: datetime | None
    """None for a result."""


class Turns(NamedTuple):
    moves: list[Turn]
    """The most urgent first."""
    results: list[Turn]


def note_awaited(seats: Sequence[Seat]) -> None:
    """In the transaction of a move, so one statement. Every match waits for both players at its start."""
    now = timezone.now()
    fields = {"awaited_at": now, "mail_at": now + MAIL_AFTER if settings.EMAIL_URL else None, "mail_failures": 0}
    people = [seat for seat in seats if seat.player_id and not seat.is_bot]
    visits = [Visit(seat_id=seat.pk, player_id=seat.player_id, **fields) for seat in people]
    Visit.objects.bulk_create(visits, update_conflicts=True, unique_fields=["seat"], update_fields=list(fields))


def wanting(player_id: int, but: str = "") -> Turns:
    """One query, through the player's own open visits. `but` is a match to leave out."""
    other = Seat.objects.filter(match=OuterRef("seat__match")).exclude(pk=OuterRef("seat"))
    is_news = Q(seat__match__status=Match.Status.ENDED, seat__match__ended_at__gt=timezone.now() - RESULT_IS_NEWS_FOR)
    rows = (
        # Not `closed=False`, which becomes a NOT that SQLite takes to no index.
        Visit.objects.filter(Q(seat__due_at__isnull=False) | is_news, player=player_id, closed__in=[False])
        .annotate(**{field: Subquery(other.values(f"player__{field}")) for field in ("username", "kind")})
        .order_by("seat__due_at", F("seat__match__ended_at").desc(), "pk")
        .values_list("seat__match", "username", "kind", "seat__due_at")
    )
    found = [
        Turn(match_id, Player(username=name, kind=kind).name if name else "a bot", due_at)
        for match_id, name, kind, due_at in rows
        if match_id != but
    ]
    return Turns([turn for turn in found if turn.due_at], [turn for turn in found if not turn.due_at])
