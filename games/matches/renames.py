"""A running table keeps its players' names, and must hear when one changes."""

from typing import Any

from django.db.models.signals import post_save
from django.dispatch import receiver

from games.accounts.models import Player
from games.matches import log, seating
from games.matches.models import Match
from games.push import topics


@receiver(post_save, sender=Player)
def tell_tables(instance: Player, created: bool, update_fields: frozenset[str] | None, **_: Any) -> None:
    if not created and (update_fields is None or "username" in update_fields):
        for match in seating.sitting_at(instance, Match.Status.OPEN, Match.Status.RUNNING):
            topics.publish(log.topic(match.id), log.NEW_TERMS)
