"""Tells players, on whatever page they have open, when one of their tables opens, fills or ends."""

from typing import Any

from django.db.models.signals import post_save
from django.dispatch import receiver

from games.accounts.models import Player
from games.accounts.signals import account_deleting
from games.lobby import pairing, withdrawals
from games.lobby.models import Rematch, Seeker
from games.matches import afterwards
from games.matches.models import Match, Seat
from games.matches.signals import match_ended, match_seated
from games.push import pages
from games.push.consumers import player_topic


def idle_topic(player_id: int) -> str:
    """Pages on which a player is only waiting, and may be taken elsewhere."""
    return f"idle:{player_id}"


@receiver(post_save, sender=Seat)
def _opened(instance: Seat, created: bool, raw: bool, **_: Any) -> None:
    if created and not raw and instance.number == 0:
        for player_id in filter(None, (instance.player_id, instance.match.invited_id)):
            pages.nudge(player_topic(player_id), "tables")


@receiver(match_seated)
def _seated(match: Match, **_: Any) -> None:
    host_id, joiner_id = match.seats.values_list("player", flat=True)
    if host_id and joiner_id:
        pages.send_to(idle_topic(host_id), match.get_absolute_url())
    for player_id in filter(None, (host_id, joiner_id)):
        # Whoever has found a match, in any way, is no longer looking for one.
        if Seeker.objects.filter(player=player_id, match=None).update(match=match):
            pages.nudge(pairing.topic(player_id), "pairing")
        pages.nudge(player_topic(player_id), "tables")


@receiver(match_seated)
def _rematch_accepted(match: Match, **_: Any) -> None:
    for rematch in Rematch.objects.filter(match=match):
        _tell_spectators(rematch)


# A built-in bot sits down before the match is known as a rematch.
@receiver(post_save, sender=Rematch)
def _tell_spectators(instance: Rematch, raw: bool = False, **_: Any) -> None:
    if not raw:
        # Some may have followed the players to an earlier rematch, which was then called off.
        offers = Rematch.objects.filter(previous=instance.previous_id).exclude(pk=instance.pk)
        for match_id in (instance.previous_id, *offers.values_list("match", flat=True)):
            pages.nudge(f"rematch:{match_id}", "rematch")


@receiver(match_ended)
def _ended(match: Match, **_: Any) -> None:
    for player_id in filter(None, {match.invited_id, *(seat.player_id for seat in match.seats.all())}):
        pages.nudge(player_topic(player_id), "tables")
    if any(seat.aborted for seat in match.seats.all()):
        afterwards.do(withdrawals.after_abort, match)


@receiver(account_deleting)
def _departed(player: Player, **_: Any) -> None:
    Seeker.objects.filter(player=player).delete()
