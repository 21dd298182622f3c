"""A table keeps its players' names, and must hear when one changes."""

from datetime import timedelta

from django.utils import timezone

from games.accounts.models import Player
from games.matches import log
from games.matches.models import Match
from games.push import topics
from games.push.messages import Changed

STILL_ON_PAGES = timedelta(days=1)


def tell_tables(player: Player) -> None:
    """In the transaction that changes the name. They read it once that has committed."""
    shown = Match.objects.filter(seats__player=player).exclude(ended_at__lt=timezone.now() - STILL_ON_PAGES)
    for match_id in shown.values_list("pk", flat=True):
        topics.publish(log.topic(match_id), Changed())
