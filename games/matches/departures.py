"""What becomes of the matches of somebody who leaves."""

from typing import Any

from django.dispatch import receiver

from games.accounts.models import Player
from games.accounts.signals import account_deleting
from games.matches import log, seating
from games.matches.models import Match


@receiver(account_deleting)
def leave_every_table(player: Player, **_: Any) -> None:
    """Resigns what has been dealt. Tables that have not, and challenges to the player, are abandoned."""
    unfinished = Match.objects.filter(status__in=[Match.Status.OPEN, Match.Status.RUNNING]).order_by("pk")
    for match in unfinished.filter(seats__player=player):
        log.resign(match, player.pk)
    for match in unfinished.filter(invited=player):
        seating.cancel(match)
