"""Who is clicking: a player, or a visitor who becomes one guest however often they click."""

from datetime import timedelta
from hashlib import sha256

from django.contrib import auth
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.http import HttpRequest
from django.utils import timezone

from games.accounts.guests import player_or_new_guest
from games.accounts.models import Player
from games.configuration.models import SiteSettings
from games.lobby.models import Arrival

SAME_CLICK = timedelta(seconds=10)


class GuestsOff(PermissionDenied):
    pass


def known_player(request: HttpRequest) -> Player | None:
    return request.user if isinstance(request.user, Player) else None


def just_arrived(request: HttpRequest) -> bool:
    return Arrival.objects.filter(pk=_browser(request), at__gte=timezone.now() - SAME_CLICK).exists()


def needs_account(request: HttpRequest) -> bool:
    """Whether this is a visitor or a guest, on a site that lets neither start anything."""
    player = known_player(request)
    return (player is None or player.is_guest) and not SiteSettings.for_request(request).allows_guests


def player_or_guest(request: HttpRequest, nickname: str = "", *, admitted: bool = False) -> Player:
    """For whoever starts something. Raises TooManyGuests or, unless they are `admitted` to it, GuestsOff.

    A browser keeps only the last answer to a double click, so both must log in one guest.
    """
    if not admitted and needs_account(request):
        raise GuestsOff
    if player := known_player(request):
        return player
    if not (browser := _browser(request)):
        return player_or_new_guest(request, nickname)
    secret = request.META["CSRF_COOKIE"]
    Arrival.objects.filter(at__lt=timezone.now() - SAME_CLICK).delete()
    with transaction.atomic():
        arrival, _ = Arrival.objects.select_for_update().get_or_create(browser=browser)
        if arrival.guest and arrival.guest.is_guest:
            auth.login(request, arrival.guest)
        else:
            arrival.guest = player_or_new_guest(request, nickname)
            arrival.save()
    # Logging in has replaced the secret, which would void the form that is still on screen, and those in other tabs.
    # It is replaced when the guest signs up and has something to lose.
    request.META["CSRF_COOKIE"] = secret
    return arrival.guest


def _browser(request: HttpRequest) -> str:
    """The CSRF secret is the one thing that a visitor's requests share."""
    secret = request.META.get("CSRF_COOKIE")
    return sha256(secret.encode()).hexdigest() if secret else ""
