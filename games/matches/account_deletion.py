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
    for match in seating.sitting_at(player, Match.Status.OPEN, Match.Status.RUNNING).order_by("pk"):
        if not log.call_off(match):
            log.resign(match, player.pk)
    for match in Match.objects.filter(invited=player, status=Match.Status.OPEN):
        seating.cancel(match)
