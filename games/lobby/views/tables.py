"""Opening a table, sitting down at one, and getting up again before anybody else has."""

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from games.lobby import services
from games.lobby.forms import BotForm, TableForm
from games.lobby.guests import just_arrived, known_player, player_or_guest
from games.lobby.services import Refused
from games.lobby.views.shortcuts import action, confirm_leaving, game_or_404, go, go_to_new_table, pace
from games.matches.models import Match


@action
def play_bot(request: HttpRequest, game: str) -> HttpResponse:
    form = BotForm(request, game_or_404(game), submitted=True)
    if not form.is_valid():
        raise Refused("bad_level" if form.has_error("level") else "bad_form")
    player = player_or_guest(request)
    pace(player)
    level, listed = form.cleaned_data["level"], form.cleaned_data["listed"]
    match = services.face_bot(player, form.game, form.options, level, listed=listed)
    form.remember()
    return go(request, match)


@action
def open_table(request: HttpRequest, game: str) -> HttpResponse:
    form = TableForm(request, game_or_404(game), submitted=True)
    if not form.is_valid():
        raise Refused(form.fault)
    player = player_or_guest(request)
    pace(player)
    listed = form.cleaned_data["seen"] == "listed"
    match = services.offer(player, form.game, form.options, listed=listed, rated=form.is_rated)
    form.remember()
    return go_to_new_table(request, match)


@action
def join(request: HttpRequest, match_id: str) -> HttpResponse:
    match = get_object_or_404(Match, pk=match_id, imported=False)
    if match.status == Match.Status.ENDED:
        raise Refused("closed")
    player = known_player(request)
    may_be_seated = match.seats.filter(player=player).exists() if player else just_arrived(request)
    if not may_be_seated:
        # Nobody is made a guest, or asked to leave their match, for a seat that they cannot have.
        services.check_seat(match, player)
        confirm_leaving(request)
    services.join(match, player_or_guest(request, admitted=may_be_seated and player is not None))
    return go(request, match)


@action
def cancel(request: HttpRequest, match_id: str) -> HttpResponse:
    """The host cancels, or the invited player declines."""
    match, player = get_object_or_404(Match, pk=match_id), known_player(request)
    if not player or player.pk not in (match.host.player_id, match.invited_id):
        raise PermissionDenied
    services.cancel(match, declined=player.pk == match.invited_id)
    match.refresh_from_db()
    if match.status == Match.Status.RUNNING:
        return go(request, match)
    return HttpResponse(status=204) if "HX-Request" in request.headers else go(request, "lobby")
