"""The front page and its lists."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from games.lobby import lists
from games.lobby.forms import BotForm, TableForm
from games.lobby.guests import known_player
from games.lobby.regions import Listing, Snapshot
from games.lobby.views.shortcuts import fragment, stamped
from games.push.pages import swaps
from games.rules import GAMES

OWN_SHOWN = 5


@require_safe
@never_cache
def lobby(request: HttpRequest) -> HttpResponse:
    context = live_lists(request)
    context["games"] = [
        (game, BotForm(request, game), TableForm(request, game), context["regions"][f"seeking_{game.name}"])
        for game in GAMES.values()
    ]
    context["own"] = stamped(render_to_string("lobby/_own.html", _own(request)))
    return render(request, "lobby/lobby.html", context)


def live_lists(request: HttpRequest, which: str = "front", page: int = 1) -> dict[str, Any]:
    listing = Listing(which, request.user.pk or 0, page)
    regions = Snapshot().regions(listing).items()
    return {
        "listing": listing,
        "regions": {key.removeprefix("lobby-").replace("-", "_"): html for key, html in regions},
    }


@require_safe
@never_cache
def front_lists(request: HttpRequest) -> HttpResponse:
    """What the page's socket is sent, for whoever asks by address."""
    return HttpResponse(swaps(Snapshot().regions(Listing("front", request.user.pk or 0))))


@require_safe
@never_cache
def own(request: HttpRequest) -> HttpResponse:
    return fragment(request, "lobby/_own.html", _own(request))


@require_safe
@never_cache
def whole_list(request: HttpRequest, which: str) -> HttpResponse:
    page = request.GET.get("page", "")
    number = int(page) if page.isdecimal() and len(page) < 10 else 1
    return render(request, "lobby/list.html", live_lists(request, which, number))


def _own(request: HttpRequest) -> dict[str, Any]:
    player = known_player(request)
    match_ids = lists.own_ids(player) if player else []
    return {"rows": lists.rows(match_ids[:OWN_SHOWN]), "more": len(match_ids) > OWN_SHOWN, "viewer_id": request.user.pk}
