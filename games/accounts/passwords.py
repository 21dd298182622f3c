"""Limits on guessing a password, and the link that sets a new one."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.core.exceptions import ValidationError
from django.http import HttpRequest
from django.urls import reverse
from django.utils.http import urlsafe_base64_encode

from games.accounts import limits
from games.accounts.models import Player
from games.accounts.spelling import folded

GUESS_WINDOW = 5 * 60
# The tight limit is for a name and an address together, so that one stranger cannot lock the owner out.
GUESSES_A_NAME_AND_ADDRESS = 5
GUESSES_A_NAME = 30
GUESSES_AN_ADDRESS = 100
# In the session of a browser that has reset a password: whose it was.
HAS_RESET = "has_reset_password_of"


@contextmanager
def guessing(request: HttpRequest, name: str) -> Iterator[None]:
    """Around a check that raises if the password is wrong. Only wrong ones count."""
    try:
        player = Player.objects.get_by_natural_key(name)
    except Player.DoesNotExist:
        player = None
    # Guesses count against one password, so a new one starts afresh at every address.
    target, address = (player.pk, player.password) if player else folded(name), limits.address(request)
    counts: list[tuple[str, object, int]] = [("guess-pair", (target, address), GUESSES_A_NAME_AND_ADDRESS)]
    # A reset cannot clear the address's count, or any account would buy more guesses at others. Its owner is excused.
    if not (player and request.session.get(HAS_RESET) == player.pk):
        counts.append(("guess-address", address, GUESSES_AN_ADDRESS))
    counts.append(("guess-name", target, GUESSES_A_NAME))
    if not all(limits.allow(action, who, times, GUESS_WINDOW) for action, who, times in counts):
        raise ValidationError("Too many wrong passwords. Try again in five minutes.", "too_many")
    yield
    for action, who, _ in counts:
        limits.give_back(action, who)


class NewestLinkOnly(PasswordResetTokenGenerator):
    def check_token(self, user: Any, token: str | None) -> bool:
        return user is not None and _tokens(user.reset_nonce).check_token(user, token)


@contextmanager
def replacing_reset_path(player: Player) -> Iterator[str]:
    """Around handing over a new link. If that fails, the older one stays good."""
    nonce, who = secrets.token_hex(16), urlsafe_base64_encode(str(player.pk).encode())
    yield reverse("password_reset_confirm", args=[who, _tokens(nonce).make_token(player)])
    player.reset_nonce = nonce
    player.save(update_fields=["reset_nonce"])


def reset_path(player: Player) -> str:
    """Works once, for three days at most, and until another is made."""
    with replacing_reset_path(player) as path:
        return path


def _tokens(nonce: str) -> PasswordResetTokenGenerator:
    tokens = PasswordResetTokenGenerator()
    tokens.key_salt += nonce
    return tokens
