"""Issuing tokens, and finding out whose one is."""

import secrets
from collections.abc import Collection
from hashlib import sha256

from django.db.models import QuerySet

from games.accounts.models import Player
from games.api.models import Token

# Lets a secret scanner recognise one, and keeps it from starting with a dash.
PREFIX = "cgb_"


def issue(bot: Player) -> str:
    """The old token stops working."""
    token = PREFIX + secrets.token_urlsafe(32)
    Token.objects.update_or_create(player=bot, defaults={"digest": _digest(token)})
    return token


def presented(authorization: str) -> Token | None:
    """The token in an Authorization header, if it is a current one."""
    scheme, _, token = authorization.strip().partition(" ")
    return _current().filter(digest=_digest(token.strip())).first() if scheme.lower() == "bearer" else None


def still_good(digests: Collection[str]) -> set[str]:
    return {token.digest for token in _current().filter(digest__in=digests) if not token.player.is_suspended}


def _current() -> QuerySet[Token]:
    return Token.objects.filter(player__kind=Player.Kind.BOT, player__is_active=True).select_related("player")


def _digest(token: str) -> str:
    # A token is 256 random bits, so unlike a password it needs no salt and no slow hash.
    return sha256(token.encode(errors="replace")).hexdigest()
