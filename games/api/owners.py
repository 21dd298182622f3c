"""Whose a bot is. One that the operator made has no owner."""

from django.db.models import QuerySet

from games.accounts.models import Player
from games.api.models import Ownership


def owner_of(bot: Player) -> Player | None:
    ownership: Ownership | None = getattr(bot, "ownership", None)
    return ownership.owner if ownership else None


def answerable_id(bot: Player) -> int:
    """The owner's, or else the bot's own."""
    ownership: Ownership | None = getattr(bot, "ownership", None)
    return ownership.owner_id if ownership else bot.pk


def bots_ever_of(owner: Player | int) -> QuerySet[Player]:
    """Deleted ones too."""
    return Player.objects.filter(ownership__owner=owner).order_by("pk")


def bots_of(owner: Player | int) -> QuerySet[Player]:
    return bots_ever_of(owner).filter(kind=Player.Kind.BOT)


def answered_for_by(player: Player) -> list[int]:
    """The ids of the player and of every bot that they have had."""
    return [player.pk, *player.ownerships.values_list("bot", flat=True)]
