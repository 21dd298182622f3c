"""The part of the result panel that says what to do next."""

from django.core.exceptions import PermissionDenied
from django.db.models import Prefetch, prefetch_related_objects
from django.http import HttpRequest, HttpResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from games.lobby import aborts, rematches, services
from games.lobby.guests import GuestsOff, known_player, needs_account
from games.lobby.models import Decline, Withdrawal
from games.lobby.views.shortcuts import action, confirm_leaving, fragment, go, pace
from games.matches.access import match_or_404
from games.matches.models import Match, Seat


@require_safe
@never_cache
def panel(request: HttpRequest, match_id: str) -> HttpResponse:
    match, player = _ended(request, match_id), known_player(request)
    rematch = rematches.after(match)
    # Only a page that showed the offer follows on: one opened since is somebody looking back.
    follows = "follow" in request.GET and rematch and rematch.status == Match.Status.RUNNING
    if player and rematch and follows and services.awaiting(player).filter(pk=rematch.pk).exists():
        return go(request, rematch)
    return _panel(request, match, rematch)


def _panel(request: HttpRequest, match: Match, rematch: Match | None) -> HttpResponse:
    player, seats = known_player(request), list(match.seats.all())
    mine = next((seat for seat in seats if player and seat.player_id == player.pk), None)
    other = seats[1 - mine.number] if mine and len(seats) == 2 else None
    score = rematches.score(match) if len(seats) == 2 and not match.origin else None
    invitable = player and other and (other.player is None or services.may_invite(player, other.player))
    offer = rematch or match
    closed = rematches.may_have_fallen_through(offer)
    context = {
        "match": match,
        "seats": seats,
        "mine": mine,
        "other": other,
        "possible": invitable and not match.origin and not needs_account(request),
        "score": score,
        "sides": [(seats[number], score.wins[number]) for number in rematches.sides(match)] if score else (),
        "withdrawal": closed and Withdrawal.objects.filter(match=offer).first(),
        "cooldown_ends": player and mine and mine.aborted and aborts.cooldown_ends(player.pk),
        "rematch": None if rematch is None or rematches.fell_through(rematch) else rematch,
        "declined": closed and mine and Decline.objects.filter(match=offer, host=mine.player_id).exists(),
    }
    return fragment(request, "lobby/_rematch.html", context)


@action
def ask(request: HttpRequest, match_id: str) -> HttpResponse:
    match, player = _ended(request, match_id), known_player(request)
    seats = list(match.seats.all())
    if player is None or len(seats) < 2 or player not in (seat.player for seat in seats):
        raise PermissionDenied
    if needs_account(request):
        raise GuestsOff
    offered = rematches.after(match)
    if offered and offered.status == Match.Status.OPEN and offered.invited_id == player.pk:
        confirm_leaving(request)
    pace(player)
    rematch = rematches.ask(match, player)
    if rematch.status != Match.Status.OPEN:
        return go(request, rematch)
    if request.headers.get("HX-Target") == "aftermath":
        return _panel(request, match, rematch)
    return HttpResponse(status=204) if "HX-Request" in request.headers else go(request, match)


def _ended(request: HttpRequest, match_id: str) -> Match:
    """A tournament's match has no rematch: the tournament pairs its players."""
    match = match_or_404(request, match_id, status=Match.Status.ENDED, imported=False, tournament="")
    prefetch_related_objects([match], Prefetch("seats", Seat.objects.select_related("player")))
    return match
