from collections.abc import Iterable
from typing import Any

from django.db.models import Q
from django.dispatch import receiver
from django.utils import timezone

from games.accounts.models import Player
from games.accounts.signals import account_deleting, data_wanted
from games.chat import topics
from games.chat.models import BlockPeriod
from games.matches.renames import STILL_ON_PAGES
from games.push import pages


@receiver(account_deleting)
def forget_what_they_said(player: Player, **_: Any) -> None:
    recent = player.chat_lines.filter(created_at__gt=timezone.now() - STILL_ON_PAGES)
    for match_id in set(recent.values_list("match", flat=True)):
        pages.nudge(topics.everybody(match_id), "chat")
    player.chat_lines.all().delete()
    BlockPeriod.objects.filter(Q(blocker=player) | Q(blocked=player)).delete()


@receiver(data_wanted)
def what_they_said(player: Player, **_: Any) -> tuple[str, Iterable[Any]]:
    return "chat", (
        {"at": line.created_at.isoformat(), "match": line.match_id, "text": line.text, "hidden": line.hidden}
        for line in player.chat_lines.order_by("id").iterator()
    )
