from django.http import Http404, HttpRequest, HttpResponse

from games.lobby import guides
from games.lobby.guests import player_or_guest
from games.lobby.views.shortcuts import action, game_or_404, go, pace


@action
def start(request: HttpRequest, game: str) -> HttpResponse:
    if not (rulebook := game_or_404(game)).guide:
        raise Http404
    player = player_or_guest(request)
    pace(player)
    return go(request, guides.start(player, rulebook))


@action
def skip(request: HttpRequest, game: str) -> HttpResponse:
    rulebook, player = game_or_404(game), player_or_guest(request)
    pace(player)
    return go(request, guides.skip(player, rulebook))
