"""Tells pages that a tournament has changed for their viewer."""

from django.conf import settings

from games.accounts.models import Player
from games.push import pages
from games.push.consumers import close_sockets, player_topic
from games.tournaments.models import Entrant, Tournament


def tell_players(*player_ids: int, ended: str = "") -> None:
    """Fires `pushed:entry` on every page of theirs, but that of the match which has `ended`: its result says it all."""
    for player_id in player_ids:
        pages.nudge(player_topic(player_id), "entry", {"ended": ended} if ended else None)


def tell_everybody(tournament: Tournament) -> None:
    """Fires `pushed:tournament` on the pages that follow `tournament:ID`, and tells those who take part."""
    pages.nudge(f"tournament:{tournament.pk}", "tournament")
    tell_players(*tournament.entrants.filter(status__in=Entrant.TAKING_PART).values_list("player", flat=True))


def show_out(player: Player) -> None:
    """On a private site, a guest's sockets were let in for a tournament that the guest may no longer see."""
    if settings.PRIVATE and player.is_guest:
        close_sockets(player_topic(player.pk))
