"""Issuing tokens, and finding out whose one is."""

import secrets
from base64 import urlsafe_b64encode
from collections.abc import Collection
from datetime import timedelta
from hashlib import sha256

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.crypto import salted_hmac

from games.accounts.models import Player
from games.api.models import Token

# Lets a secret scanner recognise one, and keeps it from starting with a dash.
PREFIX = "cgb_"
REPEATED_WITHIN = timedelta(minutes=1)


def issue(bot: Player, nonce: str = "") -> str:
    """The old token stops working. `nonce` is that of the form which asks for it."""
    token = _token(bot, nonce) if nonce else PREFIX + secrets.token_urlsafe(32)
    fields = {"digest": _digest(token), "issued_at": timezone.now(), "polled_at": None}
    bot.token, _ = Token.objects.update_or_create(player=bot, defaults=fields)
    return token


def just_issued(bot: Player, nonce: str) -> str | None:
    """The bot's token, if this form got it a moment ago. A double click gets it again, though it is kept nowhere."""
    token = _token(bot, nonce)
    found = Token.objects.filter(player=bot, digest=_digest(token), issued_at__gt=timezone.now() - REPEATED_WITHIN)
    return token if found.exists() else None


def presented(authorization: str) -> Token | None:
    """The token in an Authorization header, if it is a current one."""
    scheme, _, token = authorization.strip().partition(" ")
    return _current().filter(digest=_digest(token.strip())).first() if scheme.lower() == "bearer" else None


def still_good(digests: Collection[str]) -> set[str]:
    return {token.digest for token in _current().filter(digest__in=digests) if not token.player.is_suspended}


def _current() -> QuerySet[Token]:
    tokens = Token.objects.filter(player__kind=Player.Kind.BOT, player__is_active=True)
    return tokens.select_related("player__ownership")


def _token(bot: Player, nonce: str) -> str:
    # The nonce is random and never stored, so the site's key and its database together do not give the token.
    signed = salted_hmac("bot token", f"{bot.pk}:{nonce}", algorithm="sha256").digest()
    return PREFIX + urlsafe_b64encode(signed).decode().rstrip("=")


def _digest(token: str) -> str:
    # A token is 256 random bits, so unlike a password it needs no salt and no slow hash.
    return sha256(token.encode(errors="replace")).hexdigest()
