"""This app's part in "download your data" and in deleting an account."""

from collections.abc import Iterable
from typing import Any

from django.db.models import Q

from games.accounts.models import Player, lock_players
from games.api import bots, owners
from games.lifecycle import operations
from games.tournaments import departures
from games.tournaments.models import Tournament


def owned(player: Player) -> Iterable[Any]:
    for bot in owners.bots_ever_of(player).select_related("token"):
        token = getattr(bot, "token", None)
        yield {
            "name": bot.username if bot.is_bot else None,
            "made": bot.date_joined,
            "deleted": not bot.is_bot,
            "token_issued": token and token.issued_at,
            "last_poll": token and token.polled_at,
        }


def lock_tournaments(player: Player) -> None:
    """Their bots' and their own, in one order."""
    wanted = Q()
    for one in (player, *owners.bots_of(player)):
        wanted |= Q(pk__in=departures.unfinished_of(one).values("pk"))
    list(Tournament.objects.filter(wanted).select_for_update(no_key=True).order_by("pk").values_list("pk"))


def forget(player: Player) -> None:
    if own := list(owners.bots_of(player)):
        lock_players(*(bot.pk for bot in own))
        operations.leave_every_table(player, *own)
    for bot in own:
        bots.delete(bot)
    player.ownerships.all().delete()
