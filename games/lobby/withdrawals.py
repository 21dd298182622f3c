"""Offers that the site takes back for their host, because their reason has gone."""

from django.db.models import Exists, OuterRef

from games.accounts.models import Player, lock_players
from games.lifecycle import operations
from games.lobby import aborts
from games.lobby.models import Seeker, Withdrawal
from games.matches import seating
from games.matches.models import LIVE, Match, Seat


def withdraw(match: Match, cause: Withdrawal.Cause) -> None:
    """The caller has locked its host."""
    if operations.cancel(match):
        Withdrawal.objects.create(match=match, cause=cause)


def after_seating(match: Match) -> None:
    """The caller has locked both players. A link outlasts this, and a bot account plays many matches at once."""
    if match.correspondence:
        return
    people = list(match.seats.filter(is_bot=False).values_list("player", flat=True))
    theirs = Exists(Seat.objects.filter(match=OuterRef("pk"), player__in=people))
    for offer in Match.objects.filter(LIVE, theirs, status=Match.Status.OPEN):
        if offer.listed or offer.invited_id:
            withdraw(offer, Withdrawal.Cause.PLAYING)


def after_abort(match: Match) -> None:
    """In a transaction. What was opened before a cooldown began must not get round it."""
    players = list(Player.objects.filter(seats__match=match, seats__aborted=True, seats__is_bot=False))
    lock_players(*(player.pk for player in players))
    for player in players:
        if aborts.cooldown_ends(player.pk):
            Seeker.objects.filter(player=player, match=None).delete()
            for offer in seating.sitting_at(player, Match.Status.OPEN):
                if offer.open_to_all:
                    withdraw(offer, Withdrawal.Cause.COOLDOWN)
