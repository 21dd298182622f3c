from collections.abc import Iterable
from typing import Any

from django.db.models import Q
from django.utils import timezone

from games.accounts.models import Player
from games.chat import topics
from games.chat.models import BlockPeriod
from games.matches.renames import STILL_ON_PAGES
from games.push import pages


def forget_what_they_said(player: Player) -> None:
    recent = player.chat_lines.filter(created_at__gt=timezone.now() - STILL_ON_PAGES)
    for match_id in set(recent.values_list("match", flat=True)):
        pages.nudge(topics.everybody(match_id), "chat")
    player.chat_lines.all().delete()
    BlockPeriod.objects.filter(Q(blocker=player) | Q(blocked=player)).delete()


def what_they_said(player: Player) -> Iterable[Any]:
    return (
        {"at": line.created_at.isoformat(), "match": line.match_id, "text": line.text, "hidden": line.hidden}
        for line in player.chat_lines.order_by("id").iterator()
    )
