"""Tells players, on whatever page they have open, when one of their matches opens, starts or ends."""

from collections.abc import Sequence

from django.db import transaction

from games.lobby.models import Rematch
from games.matches.models import Match, Seat
from games.push import pages
from games.push.consumers import player_topic


def idle_topic(player_id: int) -> str:
    """Pages on which a player is only waiting, and may be taken elsewhere."""
    return f"idle:{player_id}"


def match_opened(match: Match) -> None:
    def tell() -> None:
        if match.status == Match.Status.OPEN:
            _tell_players(match, list(match.seats.all()), _rematch(match))

    # Only then is it known whether it is a rematch, or was filled at once.
    transaction.on_commit(tell, robust=True)


def match_started(match: Match) -> None:
    seats, rematch = list(Seat.objects.filter(match=match)), _rematch(match)
    host_id = seats[match.host_seat].player_id
    if host_id and all(seat.player_id for seat in seats) and not match.correspondence:
        pages.send_to(idle_topic(host_id), match.get_absolute_url())
    _tell_players(match, seats, rematch)
    if rematch:
        tell_spectators(rematch)


def match_ended(match: Match) -> None:
    _tell_players(match, list(match.seats.all()), None)


def tell_spectators(rematch: Rematch) -> None:
    # Some may have followed the players to an earlier rematch, which was then abandoned.
    offers = Rematch.objects.filter(previous=rematch.previous_id).exclude(pk=rematch.pk)
    for match_id in (rematch.previous_id, *offers.values_list("match", flat=True)):
        pages.nudge(f"rematch:{match_id}", "rematch")


def _rematch(match: Match) -> Rematch | None:
    """Of an offer. One against a built-in bot is stored only after it has started."""
    return getattr(match, "rematch_of", None) if match.invited_id else None


def _tell_players(match: Match, seats: Sequence[Seat], rematch: Rematch | None) -> None:
    """With what has changed, so that a fragment which cannot show it, or shows it already, is not fetched."""
    about = {
        "match": match.id,
        "status": match.status,
        "after": rematch and rematch.previous_id,
        "live": not match.correspondence,
        "noticed": not match.tournament and all(seat.player_id for seat in seats),
        "url": match.get_absolute_url(),
    }
    for player_id in filter(None, {match.invited_id, *(seat.player_id for seat in seats)}):
        pages.nudge(player_topic(player_id), "tables", about)
