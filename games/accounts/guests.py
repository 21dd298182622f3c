"""Players who have not signed up."""

from contextlib import suppress
from datetime import timedelta

from django.contrib import auth
from django.db import IntegrityError, transaction
from django.db.models import ProtectedError
from django.http import HttpRequest
from django.utils import timezone

from games.accounts import guest_names, limits
from games.accounts.models import HeldName, Player

# A school is one address, and several of its classes may play in one hour.
GUESTS_AN_HOUR = 240
UNUSED_FOR = timedelta(days=1)
CLEARED_AT_ONCE = 50


class TooManyGuests(Exception):
    pass


def player_or_new_guest(request: HttpRequest, nickname: str = "") -> Player:
    """Only for a POST about to play, or to enter a tournament: a visitor becomes a guest. Raises TooManyGuests."""
    if isinstance(request.user, Player):
        return request.user
    if not limits.allow("guest", limits.address(request), GUESTS_AN_HOUR, 3600):
        raise TooManyGuests
    clear_unused()
    guest = Player.objects.create_user(nickname, kind=Player.Kind.GUEST) if nickname else new_guest()
    auth.login(request, guest)
    return guest


def new_guest() -> Player:
    """Raises TooManyGuests if even the longest names that it tries are taken."""
    names = list(guest_names.candidates())
    taken = set(Player.objects.filter(username__in=names).values_list("username", flat=True))
    for name in names:
        if name not in taken and not HeldName.find(name):
            # Another request may have come by the same name meanwhile.
            with suppress(IntegrityError), transaction.atomic():
                return Player.objects.create_user(name, kind=Player.Kind.GUEST)
    raise TooManyGuests


def clear_unused() -> None:
    """Each new guest clears away old ones who never played, so they cannot pile up."""
    old = Player.objects.filter(kind=Player.Kind.GUEST, date_joined__lt=timezone.now() - UNUSED_FOR)
    unused = old.filter(seats=None, puzzle_answers=None, entries=None)
    # Newest first, or those that something protects, such as a report, would fill the batch for ever.
    for guest in unused.order_by("-date_joined")[:CLEARED_AT_ONCE]:
        with suppress(ProtectedError):
            guest.delete()
