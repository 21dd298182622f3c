from collections.abc import Iterable
from typing import Any

from django.db.models import F

from games.accounts.models import Player
from games.correspondence.models import Consent


def visits(player: Player) -> Iterable[Any]:
    named = {"match": F("seat__match"), "last_event_seen": F("seen"), "result_seen": F("closed")}
    return player.visits.order_by("pk").values("seen_at", "mailed_move", "warned_move", **named)


def mail_consent(player: Player) -> Iterable[Any]:
    """Without the key, which would confirm the address for somebody who cannot read its mail."""
    for consent in Consent.objects.filter(player=player):
        yield {
            "wanted": consent.wanted,
            "for_present_address": consent.is_for_present_address,
            "asked_at": consent.asked_at,
            "confirmed_at": consent.confirmed_at,
        }


def forget(player: Player) -> None:
    player.visits.all().delete()
    Consent.objects.filter(player=player).delete()
