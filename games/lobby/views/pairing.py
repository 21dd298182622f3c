"""The queue for quick pairing, and the page on which a player waits in it."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from games.lobby import pairing
from games.lobby.forms import BotForm
from games.lobby.guests import known_player, needs_account, player_or_guest
from games.lobby.views.front import live_lists
from games.lobby.views.shortcuts import action, confirm_leaving, game_or_404, go, pace, send_to_login
from games.ratings.skill import rating_of
from games.rules import GAMES

OFFER_BOT_AFTER = 8


@action
def enter(request: HttpRequest, game: str) -> HttpResponse:
    rulebook = game_or_404(game)
    confirm_leaving(request)
    player = player_or_guest(request)
    pace(player)
    pairing.enter(player, rulebook, rating_of(player, game))
    pairing.pair_up(pairing.present() | {player.pk})
    return go(request, "pairing")


@action
def leave(request: HttpRequest) -> HttpResponse:
    if player := known_player(request):
        pairing.leave(player)
    return go(request, "pairing")


@require_safe
@never_cache
def wait(request: HttpRequest) -> HttpResponse:
    """The page, which also asks here whether it is still the right one to be on."""
    player = known_player(request)
    place = pairing.place_of(player) if player else None
    if place is None:
        return go(request, "lobby")
    if place.match:
        return go(request, place.match)
    if player and needs_account(request):
        pairing.leave(player)
        return send_to_login(request, reverse("lobby"))
    if "HX-Request" in request.headers:
        return HttpResponse(status=204) if request.GET.get("game") == place.game else go(request, "pairing")
    game, waited = GAMES[place.game], int(place.waited(timezone.now()))
    context = {"game": game, "bot_form": BotForm(request, game), "waited": waited, "offer_after": OFFER_BOT_AFTER}
    return render(request, "lobby/pairing.html", context | live_lists(request) | {"game_names": list(GAMES)})
