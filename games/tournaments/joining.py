"""Entering from a browser, in which a visitor becomes a guest with a nickname."""

from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.http import HttpRequest

from games.accounts import nicknames
from games.accounts.models import Player
from games.lobby.guests import just_arrived, known_player, player_or_guest
from games.tournaments import entries
from games.tournaments.models import Entrant, Tournament


def join(request: HttpRequest, tournament: Tournament, nickname: str) -> None:
    """Raises Refused, TooManyGuests or, of the nickname, ValidationError. Nothing has then changed."""
    try:
        _join(request, tournament, nickname)
    except IntegrityError:
        raise ValidationError("Somebody has just taken that name.", "taken") from None


@transaction.atomic
def _join(request: HttpRequest, tournament: Tournament, nickname: str) -> None:
    # From here on, whoever passes the check gets in, and the second half of a double press finds the first one's guest.
    tournament.lock()
    player = known_player(request) or (player_or_guest(request) if just_arrived(request) else None)
    entries.check(tournament, player)
    if player is None:
        player = player_or_guest(request, Player.objects.check_name(nickname))
    elif asks_for_nickname(tournament, player):
        nicknames.change(player, nickname)
    entries.join(tournament, player)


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
