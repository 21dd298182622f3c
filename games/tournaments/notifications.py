"""Tells pages that a tournament has changed for their viewer."""

from games.push import pages
from games.push.consumers import player_topic
from games.tournaments.models import Entrant, Tournament


def tell_players(*player_ids: int) -> None:
    """Fires `pushed:entry` on every page of theirs."""
    for player_id in player_ids:
        pages.nudge(player_topic(player_id), "entry")


def tell_everybody(tournament: Tournament) -> None:
    """Fires `pushed:tournament` on the pages that follow `tournament:ID`, and tells those who take part."""
    pages.nudge(f"tournament:{tournament.pk}", "tournament")
    tell_players(*tournament.entrants.filter(status__in=Entrant.TAKING_PART).values_list("player", flat=True))
