"""A bot is online while it has a socket, or has lately asked for its challenges. Every process sees the same."""

from contextlib import suppress
from datetime import datetime, timedelta

from django.db import OperationalError
from django.db.models import Q, QuerySet
from django.utils import timezone

from games.accounts.models import Block, Player
from games.api import allowances
from games.api.models import Token
from games.lobby.services import barred
from games.push import presence

ROOM = "bots"
NOTE_EVERY = timedelta(seconds=30)
POLL_COUNTS_FOR = timedelta(seconds=60)


def note_poll(token: Token) -> None:
    """The call has read the token anyway, so most polls cost nothing more."""
    now = timezone.now()
    if token.polled_at is None or not timedelta() <= now - token.polled_at < NOTE_EVERY:
        # A database that can only be read still answers the poll.
        with suppress(OperationalError):
            Token.objects.filter(digest=token.digest).update(polled_at=now)


def is_polling(bot: Player) -> bool:
    token: Token | None = getattr(bot, "token", None)
    return bool(token and token.polled_at and token.polled_at > _since())


def is_online(bot: Player) -> bool:
    return not bot.is_suspended and (is_polling(bot) or str(bot.pk) in presence.members(ROOM))


def challengeable(viewer_id: int | None) -> QuerySet[Player]:
    """Oldest first, so that rows keep their places and no name buys the top."""
    polling = Token.objects.filter(polled_at__gt=_since()).values_list("player", flat=True)
    bots = Player.objects.filter(pk__in={*polling, *map(int, presence.members(ROOM))}, kind=Player.Kind.BOT)
    full, estranged = allowances.full(), Block.estranged_from(viewer_id) if viewer_id else ()
    left_out = barred() | Q(pk__in=[*full, *estranged]) | Q(ownership__owner__in=full)
    return bots.exclude(left_out).select_related("token", "ownership__owner").order_by("pk")


def _since() -> datetime:
    return timezone.now() - POLL_COUNTS_FOR
