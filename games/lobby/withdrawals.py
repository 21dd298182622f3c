"""Offers that the site takes back for their host, because their reason has gone."""

from django.db import transaction

from games.accounts.models import Player, lock_players
from games.lobby import aborts
from games.lobby.models import Seeker, Withdrawal
from games.matches import seating
from games.matches.models import Match


def withdraw(table: Match, cause: Withdrawal.Cause) -> None:
    """The caller has locked its host."""
    if seating.cancel(table):
        Withdrawal.objects.create(match=table, cause=cause)


def after_seating(match: Match) -> None:
    """The caller has locked both players. A link outlasts this, and a bot account plays many matches at once."""
    for player in Player.objects.filter(seats__match=match, seats__is_bot=False):
        for table in seating.sitting_at(player, Match.Status.OPEN):
            if table.listed or table.invited_id:
                withdraw(table, Withdrawal.Cause.PLAYING)


def after_abort(match: Match) -> None:
    """What was opened before a cooldown began must not get round it."""
    for player in Player.objects.filter(seats__match=match, seats__aborted=True, seats__is_bot=False):
        with transaction.atomic():
            lock_players(player.pk)
            if aborts.cooldown_ends(player.pk):
                Seeker.objects.filter(player=player, match=None).delete()
                for table in seating.sitting_at(player, Match.Status.OPEN):
                    if table.open_to_all:
                        withdraw(table, Withdrawal.Cause.COOLDOWN)
