"""Which correspondence matches want a player: those where it is their move, and results that they have not seen."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from django.conf import settings
from django.utils import timezone

from games.accounts.models import Player
from games.correspondence.models import Visit
from games.matches.models import Seat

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
    sitter = "seat__match__seats__player"
    # Not `closed=False`, which becomes a NOT that SQLite takes to no index. A row for each seat, sifted here, since
    # every page asks and Django takes longer to build conditions than the database takes to answer.
    rows = Visit.objects.filter(player=player_id, closed__in=[False]).values_list(
        "seat__match", "seat__due_at", "seat__match__ended_at", sitter, f"{sitter}__username", f"{sitter}__kind"
    )
    news_since = timezone.now() - RESULT_IS_NEWS_FOR
    moves, results = [], []
    for match_id, due_at, ended_at, sitter_id, name, kind in rows:
        if sitter_id != player_id and match_id != but:
            opponent = Player(username=name, kind=kind).name if sitter_id else "a bot"
            if due_at:
                moves.append((due_at, Turn(match_id, opponent, due_at)))
            elif ended_at and ended_at > news_since:
                results.append((ended_at, Turn(match_id, opponent, None)))
    return Turns([turn for _, turn in sorted(moves)], [turn for _, turn in sorted(results, reverse=True)])
