from datetime import datetime
from math import ceil
from typing import Any

from django import template
from django.http import HttpRequest
from django.utils import timezone

from games.accounts.models import Block, Player
from games.boards.links import public_link
from games.lifecycle.start import why_casual
from games.lobby import hosts, notices, playing, services
from games.lobby.guests import known_player, needs_account
from games.matches.models import Match, Seat

register = template.Library()

register.simple_tag(notices.may_have_any, name="may_have_notices")


@register.simple_tag
def minutes_until(moment: datetime) -> int:
    return max(ceil((moment - timezone.now()).total_seconds() / 60), 1)


@register.simple_tag
def offer(request: HttpRequest, match: Match) -> dict[str, Any]:
    host = match.host
    path = match.get_absolute_url()
    viewer = known_player(request)
    return {
        "host": host,
        "host_is_shut_out": services.is_shut_out(host.player),
        "needs_account": needs_account(request),
        "host_is_busy": playing.host_is_busy(match, host),
        "casual_reason": match.casual_reason or _would_be_casual(match, host, viewer),
        "closes_at": match.created_at + hosts.CORRESPONDENCE_LASTS if match.correspondence else None,
        "link": public_link(request, path),
        "estranged": bool(request.user.pk and host.player_id in Block.estranged_from(request.user.pk)),
    }


@register.simple_tag
def own_seat_at(request: HttpRequest, match: Match) -> dict[str, Any] | None:
    """The viewer's seat, and the level of the built-in bot that they play against, if any."""
    seats = list(match.seats.all())
    mine = next((seat for seat in seats if seat.player_id and seat.player_id == request.user.pk), None)
    return {"number": mine.number, "against": max(seat.level or 0 for seat in seats)} if mine else None


def _would_be_casual(match: Match, host: Seat, viewer: Player | None) -> str:
    """The page has its own sentence for a guest, who may yet log in."""
    could_be_rated = match.rated and viewer and viewer.is_person and viewer != host.player
    return why_casual(host.player or host.label, viewer) if could_be_rated else ""
