"""Tells players, on whatever page they have open, when one of their matches opens, starts or ends."""

from games.lobby.models import Rematch
from games.matches.models import Match
from games.push import pages
from games.push.consumers import player_topic


def idle_topic(player_id: int) -> str:
    """Pages on which a player is only waiting, and may be taken elsewhere."""
    return f"idle:{player_id}"


def tell_players(match: Match) -> None:
    for player_id in filter(None, {match.invited_id, *(seat.player_id for seat in match.seats.all())}):
        pages.nudge(player_topic(player_id), "tables")


def match_started(match: Match) -> None:
    player_ids = list(match.seats.values_list("player", flat=True))
    if all(player_ids) and not match.correspondence:
        pages.send_to(idle_topic(player_ids[match.host_seat]), match.get_absolute_url())
    tell_players(match)
    for rematch in Rematch.objects.filter(match=match):
        tell_spectators(rematch)


def tell_spectators(rematch: Rematch) -> None:
    # Some may have followed the players to an earlier rematch, which was then abandoned.
    offers = Rematch.objects.filter(previous=rematch.previous_id).exclude(pk=rematch.pk)
    for match_id in (rematch.previous_id, *offers.values_list("match", flat=True)):
        pages.nudge(f"rematch:{match_id}", "rematch")
