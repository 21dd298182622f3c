"""Turning mail on and off. The site takes any address on trust, so the first mail only asks whether more may come."""

import logging
from datetime import timedelta
from typing import Literal, TypeAlias

from django.conf import settings
from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from games.accounts import limits
from games.accounts.models import Player, lock_players
from games.correspondence import letters
from games.correspondence.models import Consent, Visit

logger = logging.getLogger(__name__)

CONFIRM_WITHIN = timedelta(days=3)
DAY = 24 * 3600
ASKS_A_MAILBOX_A_DAY = 3
ASKS_A_PLAYER_A_DAY = 5
ASKS_AN_ADDRESS_A_DAY = 100

State: TypeAlias = Literal["no_server", "guest", "no_address", "off", "changed", "asked", "on"]
Outcome: TypeAlias = Literal["no_address", "asked", "on", "too_many", "not_sent"]


def state(player: Player) -> State:
    if not settings.EMAIL_URL:
        return "no_server"
    if not player.is_person:
        return "guest"
    if not player.email:
        return "no_address"
    consent = _of(player)
    if consent is None:
        return "changed" if Consent.objects.filter(player=player, wanted=True).exists() else "off"
    if consent.wanted and consent.confirmed_at:
        return "on"
    return "asked" if may_confirm(consent) else "off"


def given_by(player: Player) -> Consent | None:
    """If mail may go to this player."""
    consent = _of(player)
    return consent if consent and consent.wanted and consent.confirmed_at and player.is_active else None


def turn_on(player: Player, site: str, asker: str) -> Outcome:
    """`site` is the address that the player reached the site by, and `asker` their own."""
    if not player.email:
        return "no_address"
    consent = _of(player)
    if consent and consent.confirmed_at:
        Consent.objects.filter(pk=consent.pk).update(wanted=True, site=site)
        _look_again(player.pk)
        return "on"
    counts = [
        ("turn-mail-player", player.pk, ASKS_A_PLAYER_A_DAY),
        ("turn-mail-address", asker, ASKS_AN_ADDRESS_A_DAY),
        ("turn-mail-mailbox", player.email.casefold(), ASKS_A_MAILBOX_A_DAY),
    ]
    if not all(limits.allow(action, who, times, DAY) for action, who, times in counts):
        return "too_many"
    # A new address gets a new key, or the old one's reader could confirm it.
    consent = consent or Consent(player=player)
    consent.mailbox, consent.site = consent.digest_of(player.email), site
    consent.wanted, consent.asked_at = True, timezone.now()
    try:
        letters.write("confirm", consent, {"link": consent.link(reverse("confirm_mail", args=[consent.key]))}).send()
    except (OSError, ValueError) as error:
        logger.error("Could not mail a confirmation link: %r", error)
        for action, who, _ in counts:
            limits.give_back(action, who)
        return "not_sent"
    with transaction.atomic():
        lock_players(player.pk)
        if Player.objects.filter(pk=player.pk, is_active=True).exists():
            consent.save()
    return "asked"


def turn_off(player: Player) -> None:
    Consent.objects.filter(player=player).update(wanted=False)


def may_confirm(consent: Consent) -> bool:
    return consent.wanted and consent.is_for_present_address and timezone.now() - consent.asked_at < CONFIRM_WITHIN


def confirm(consent: Consent) -> None:
    if Consent.objects.filter(key=consent.key, wanted=True, confirmed_at=None).update(confirmed_at=timezone.now()):
        _look_again(consent.player_id)


def stop(key: str) -> None:
    """The mailbox's word, which the account alone cannot take back."""
    Consent.objects.filter(key=key).update(wanted=False, confirmed_at=None)


def _of(player: Player) -> Consent | None:
    consent = Consent.objects.filter(player=player).first()
    if consent:
        consent.player = player
    return consent if consent and consent.is_for_present_address else None


def _look_again(player_id: int) -> None:
    waiting = Visit.objects.filter(player=player_id, seat__due_at__isnull=False, mail_at=None)
    waiting.update(mail_at=timezone.now())
