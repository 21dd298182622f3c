"""Moderators find a player by any name that they have had."""

from typing import Any

from django.db.models import QuerySet
from django.db.models.signals import pre_save
from django.dispatch import receiver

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


@receiver(pre_save, sender=Player)
def _keep_the_old_name(instance: Player, raw: bool, update_fields: frozenset[str] | None, **_: Any) -> None:
    """A guest who signs up changes their name too."""
    if raw or not instance.pk or instance.kind == Player.Kind.DELETED:
        return
    if update_fields is None or "username" in update_fields:
        before = Player.objects.filter(pk=instance.pk).exclude(username=instance.username).first()
        if before and not before.former_names.filter(name=before.username).exists():
            FormerName.keep(before)
