"""Whether the host of an open table is still around, and what becomes of the table once they are not."""

from datetime import datetime, timedelta
from time import monotonic
from typing import NamedTuple

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from games.accounts.models import lock_players
from games.live.regions import room
from games.lobby import services, withdrawals
from games.lobby.models import Withdrawal
from games.matches.models import CORRESPONDENCE, LIVE, Match
from games.push import presence
from games.push.consumers import player_topic

# Time for a new table's page to load, and for a bot account, which has no page, to be found.
PERSON_ARRIVES = timedelta(seconds=10)
BOT_ARRIVES = timedelta(minutes=10)
CANCEL_AFTER = timedelta(minutes=5)
LINK_LASTS = timedelta(hours=24)
# Wherever its host is.
CORRESPONDENCE_LASTS = timedelta(days=7)
EXPIRE_AT_ONCE = 50


class Hosted(NamedTuple):
    match_id: str
    created_at: datetime
    host_id: int | None
    is_bot: bool
    listed: bool
    invited_id: int | None

    def attended(self, now: datetime) -> bool:
        """The host has some page of the site open, or cannot be expected to."""
        if now - self.created_at < (BOT_ARRIVES if self.is_bot else PERSON_ARRIVES):
            return True
        if self.is_bot or self.host_id is None:
            return presence.members(room(self.match_id))["0"] > 0
        return bool(presence.members(player_topic(self.host_id)))


def hosted(matches: QuerySet[Match]) -> list[Hosted]:
    """The open tables among these, oldest first."""
    found = matches.filter(status=Match.Status.OPEN).annotate(player=F("seats__player"), bot=F("seats__is_bot"))
    rows = found.values_list("pk", "created_at", "player", "bot", "listed", "invited")
    # Sorted here: asked for this order, SQLite would go by an index that holds every open table.
    return sorted((Hosted(*row) for row in rows), key=lambda table: (table.created_at, table.match_id))


def cancel_deserted(missing_since: dict[str, float]) -> dict[str, float]:
    """Takes what it returned last time. Each process counts for itself, so an outage starts the count afresh."""
    now, missing = timezone.now(), {}
    for offer in hosted(Match.objects.filter(LIVE)):
        if offer.attended(now):
            continue
        missing[offer.match_id] = missing_since.get(offer.match_id, monotonic())
        away = timedelta(seconds=monotonic() - missing[offer.match_id])
        # A link is sent from some other app, and answered whenever the friend sees it.
        by_link = not offer.listed and offer.invited_id is None
        if away > CANCEL_AFTER and (not by_link or now - offer.created_at > LINK_LASTS):
            services.cancel(Match.objects.get(pk=offer.match_id))
    return missing


def withdraw_expired() -> bool:
    """Correspondence offers that nobody has taken up. True if there may be more."""
    opened_by = timezone.now() - CORRESPONDENCE_LASTS
    expired = Match.objects.filter(CORRESPONDENCE, status=Match.Status.OPEN, created_at__lt=opened_by)
    batch = list(expired.order_by("created_at")[:EXPIRE_AT_ONCE])
    for match in batch:
        with transaction.atomic():
            lock_players(match.host.player_id)
            withdrawals.withdraw(match, Withdrawal.Cause.EXPIRED)
    return len(batch) == EXPIRE_AT_ONCE
