"""Moderators find a player by any name that they have had."""

from django.db.models import QuerySet

from games.accounts.models import Player
from games.accounts.spelling import folded
from games.moderation.models import FormerName


def ever_named(name: str) -> list[Player]:
    """There may be several, since a name that was given up can be taken again."""
    return list(_with(folded_name=folded(name)))


def ever_named_like(part: str) -> QuerySet[Player]:
    return _with(folded_name__contains=folded(part))


def _with(**lookup: str) -> QuerySet[Player]:
    # A union, since with OR PostgreSQL would use neither index.
    now, before = Player.objects.filter(**lookup), FormerName.objects.filter(**lookup).order_by()
    return Player.objects.filter(pk__in=now.values("pk").union(before.values("player")))


def keep(player: Player) -> None:
    """The name that they are about to give up. A guest who signs up changes theirs too."""
    if not player.former_names.filter(name=player.username).exists():
        FormerName.keep(player)
