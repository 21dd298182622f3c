"""Players who have not signed up."""

from contextlib import suppress
from datetime import timedelta

from django.contrib import auth
from django.db.models import ProtectedError
from django.http import HttpRequest
from django.utils import timezone

from games.accounts import limits
from games.accounts.models import Player

GUESTS_AN_HOUR = 60
UNUSED_FOR = timedelta(days=1)
CLEARED_AT_ONCE = 50


class TooManyGuests(Exception):
    pass


def player_or_new_guest(request: HttpRequest) -> Player:
    """Only for a POST that is about to take a seat: a visitor is logged in as a new guest. Raises TooManyGuests."""
    if isinstance(request.user, Player):
        return request.user
    if not limits.allow("guest", limits.address(request), GUESTS_AN_HOUR, 3600):
        raise TooManyGuests
    clear_unused()
    guest = Player.objects.create_user(Player.objects.unused_name("Guest"), kind=Player.Kind.GUEST)
    auth.login(request, guest)
    return guest


def clear_unused() -> None:
    """Each new guest clears away old ones who never played, so they cannot pile up."""
    unused = Player.objects.filter(kind=Player.Kind.GUEST, date_joined__lt=timezone.now() - UNUSED_FOR, seats=None)
    # Newest first, or those that something protects, such as a report, would fill the batch for ever.
    for guest in unused.order_by("-date_joined")[:CLEARED_AT_ONCE]:
        with suppress(ProtectedError):
            guest.delete()
