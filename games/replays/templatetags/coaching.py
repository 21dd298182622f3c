"""The parts of a review that depend on who reads it."""

from collections.abc import Iterable
from typing import Any

from django import template

from games.engine.cards import Seat as SeatNumber
from games.matches.models import Match, Seat
from games.replays import reviews

register = template.Library()

# More than a review compares with, since some will turn out to have been too short.
EARLIER_MATCHES = 20


@register.simple_tag(takes_context=True)
def own_seat(context: template.Context) -> SeatNumber | None:
    reader = context["request"].user.pk
    return next((seat.number for seat in context["seats"] if reader and seat.player_id == reader), None)


@register.simple_tag
def own_first(rows: Iterable[Any], own: SeatNumber | None) -> list[Any]:
    return sorted(rows, key=lambda row: row.seat != own)


@register.simple_tag(takes_context=True)
def own_progress(context: template.Context) -> Any:
    """What the review's `progress` makes of the reader's earlier matches by the same rules, if they played this one."""
    match: Match = context["match"]
    if (own := own_seat(context)) is None:
        return None
    # The clocks change nothing about how the cards are played.
    clocks = ("timed", "correspondence")
    alike = {f"match__options__{name}": value for name, value in match.options.items() if name not in clocks}
    seats = Seat.objects.filter(
        player=context["request"].user.pk,
        match__game=match.game,
        match__rules=match.rules,
        match__has_replay=True,
        match__origin__isnull=True,
        match__ended_at__lt=match.ended_at,
        **alike,
    )
    latest = list(seats.select_related("match").order_by("-match__ended_at")[:EARLIER_MATCHES])
    ready = reviews.stored([seat.match for seat in latest])
    earlier = [(ready[seat.match_id], seat.number) for seat in latest if seat.match_id in ready]
    return context["review"].progress(own, earlier)
