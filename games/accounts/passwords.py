"""Limits on guessing a password, and the link that sets a new one."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.contrib.auth.tokens import default_token_generator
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


@contextmanager
def guessing(request: HttpRequest, name: str) -> Iterator[None]:
    """Around a check that raises if the password is wrong. Only wrong ones count."""
    address, name = limits.address(request), folded(name)
    counts = [
        ("guess-pair", (name, address), GUESSES_A_NAME_AND_ADDRESS),
        ("guess-address", address, GUESSES_AN_ADDRESS),
        ("guess-name", name, GUESSES_A_NAME),
    ]
    if not all(limits.allow(action, who, times, GUESS_WINDOW) for action, who, times in counts):
        raise ValidationError("Too many wrong passwords. Try again in five minutes.", "too_many")
    yield
    for action, who, _ in counts:
        limits.give_back(action, who)


def reset_path(player: Player) -> str:
    """Works once, for three days at most."""
    who = urlsafe_base64_encode(str(player.pk).encode())
    return reverse("password_reset_confirm", args=[who, default_token_generator.make_token(player)])
