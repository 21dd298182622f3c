"""The front page: playing alone and playing people, in the order that fits who is online."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from games.accounts.models import Player
from games.configuration.lists import sees_lists
from games.engine.game import AnyGame
from games.ladder.progress import Climb, climb_of
from games.lobby.forms import BotForm, TableForm
from games.lobby.guests import known_player
from games.lobby.views.front import live_lists, own_matches
from games.matches.models import Match, Seat
from games.rules import GAMES
from games.site.featured import featured_replay
from games.site.next_tournaments import Offered, offered_to

LATEST_SEATS = 20


@require_safe
@never_cache
def front(request: HttpRequest) -> HttpResponse:
    context = live_lists(request)
    bot_forms = {name: BotForm(request, game) for name, game in GAMES.items()}
    climbs = {name: climb_of(known_player(request), game) for name, game in GAMES.items()}
    context["games"] = [
        (game, bot_forms[name], TableForm(request, game), context["regions"][f"seeking_{name}"])
        for name, game in GAMES.items()
    ]
    context["ladders"] = [(game, bot_forms[name], climbs[name]) for name, game in GAMES.items()]
    context["own"] = own_matches(request)
    context["play_now"] = _play_now(known_player(request), bot_forms, climbs)
    context["featured"] = featured_replay() if sees_lists(request) else None
    context["tournaments"] = _tournaments(request)
    return render(request, "site/front.html", context)


@require_safe
@never_cache
def tournament_news(request: HttpRequest) -> HttpResponse:
    return render(request, "site/front/tournament_news.html", {"tournaments": _tournaments(request)})


def _tournaments(request: HttpRequest) -> Offered:
    return offered_to(known_player(request), own_only=not sees_lists(request))


def _play_now(player: Player | None, bot_forms: dict[str, BotForm], climbs: dict[str, Climb]) -> dict[str, Any]:
    """Without a climb, it is the guided match."""
    game = _last_played(player) if player else None
    if game is None:
        return {"game": next(iter(GAMES.values()))}
    return {"game": game, "climb": climbs[game.name], "options": bot_forms[game.name].options}


def _last_played(player: Player) -> AnyGame | None:
    """A table that came to nothing was not played, but whoever has had so many needs no guide."""
    seats = Seat.objects.filter(player=player).order_by("-pk")
    latest = list(seats.values_list("match__game", "match__status", "match__has_replay")[:LATEST_SEATS])
    for name, status, has_replay in latest:
        if has_replay or status == Match.Status.RUNNING:
            return GAMES[name]
    return GAMES[latest[0][0]] if len(latest) == LATEST_SEATS else None
