"""Entering from a browser, in which a visitor becomes a guest with a nickname."""

from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.http import HttpRequest

from games.accounts import nicknames, repeats
from games.accounts.models import Player
from games.lobby.guests import just_arrived, known_player, player_or_guest
from games.tournaments import entries
from games.tournaments.models import Entrant, Tournament


def join(request: HttpRequest, tournament: Tournament, nickname: str) -> None:
    """Raises Refused, TooManyGuests or, of the nickname, ValidationError. Nothing has then changed."""
    try:
        # A class presses Join together. SQLite's own wait is unfair and lasts 5 s, and moves would be caught up in it.
        with repeats.one_at_a_time(f"joining:{tournament.pk}"):
            _join(request, tournament, nickname)
    except IntegrityError:
        raise ValidationError("Somebody has just taken that name.", "taken") from None


def _join(request: HttpRequest, tournament: Tournament, nickname: str) -> None:
    # The second half of a double press finds the first one's guest.
    player = known_player(request) or (player_or_guest(request, admitted=True) if just_arrived(request) else None)
    # Before the transaction, so that a refusal keeps no writer waiting. The database decides a race for the name.
    entries.check(tournament, player)
    if player is None:
        nickname = Player.objects.check_name(nickname)
    with transaction.atomic():
        # From here on, whoever passes the check gets in, so no guest is made for nothing.
        tournament.lock()
        entries.check(tournament, player)
        if player and asks_for_nickname(tournament, player):
            nicknames.change(player, nickname)
        entries.join(tournament, player or player_or_guest(request, nickname, admitted=True))


def asks_for_nickname(tournament: Tournament, player: Player | None) -> bool:
    """Not of somebody who comes back: the others know them by their name."""
    return nicknames.may_pick(player) and not (player and tournament.entrants.filter(player=player).exists())


def is_entered(player: Player | None) -> bool:
    """In any tournament that may yet call them to a match."""
    own = Entrant.objects.filter(player=player, status__in=Entrant.TAKING_PART)
    return player is not None and own.filter(tournament__state__in=Tournament.UNFINISHED).exists()


def leave_behind(guest: Player) -> None:
    """Their browser is logging in to an account, so nobody will ever play this guest's matches."""
    for tournament in Tournament.objects.filter(entrants__player=guest, state__in=Tournament.UNFINISHED):
        entries.leave(tournament, guest)
