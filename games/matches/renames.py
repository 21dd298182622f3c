"""A table keeps its players' names, and must hear when one changes."""

from datetime import timedelta
from typing import Any

from django.db.models.signals import post_save
from django.dispatch import receiver
from django.utils import timezone

from games.accounts.models import Player
from games.matches import log
from games.matches.models import Match
from games.push import topics
from games.push.messages import Changed

STILL_ON_PAGES = timedelta(days=1)


@receiver(post_save, sender=Player)
def tell_tables(instance: Player, created: bool, update_fields: frozenset[str] | None, **_: Any) -> None:
    if not created and (update_fields is None or "username" in update_fields):
        shown = Match.objects.filter(seats__player=instance).exclude(ended_at__lt=timezone.now() - STILL_ON_PAGES)
        for match_id in shown.values_list("pk", flat=True):
            topics.publish(log.topic(match_id), Changed())
