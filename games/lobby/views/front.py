"""The lists of the front page, and the pages that have them whole."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.middleware.csrf import get_token
from django.shortcuts import render
from django.template.loader import render_to_string
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from games.configuration.lists import no_lists, sees_lists
from games.configuration.models import SiteSettings
from games.lobby import lists
from games.lobby.guests import known_player
from games.lobby.regions import Listing, Snapshot
from games.lobby.views.shortcuts import fragment, stamped
from games.push.pages import swaps, visitor

OWN_SHOWN = 5


def live_lists(request: HttpRequest, which: str = "front", page: int = 1) -> dict[str, Any]:
    listing, snapshot = _listing(request, which, page), _snapshot(request)
    regions = snapshot.regions(listing).items()
    return {
        "listing": listing,
        "regions": {key.removeprefix("lobby-").replace("-", "_"): html for key, html in regions},
        "others_online": snapshot.others_online(listing),
    }


def own_matches(request: HttpRequest) -> str:
    """What `own` would send."""
    return stamped(render_to_string("lobby/_own.html", _own(request)))


@require_safe
@never_cache
def front_lists(request: HttpRequest) -> HttpResponse:
    """What the page's socket is sent, for whoever asks by address."""
    return HttpResponse(swaps(_snapshot(request).regions(_listing(request, "front"))))


@require_safe
@never_cache
def own(request: HttpRequest) -> HttpResponse:
    return fragment(request, "lobby/_own.html", _own(request))


@require_safe
@never_cache
def whole_list(request: HttpRequest, which: str) -> HttpResponse:
    if which != "own" and not sees_lists(request):
        return no_lists(request)
    page = request.GET.get("page", "")
    number = int(page) if page.isdecimal() and len(page) < 10 else 1
    return render(request, "lobby/list.html", live_lists(request, which, number))


def _own(request: HttpRequest) -> dict[str, Any]:
    player = known_player(request)
    match_ids = lists.own_ids(player) if player else []
    return {"rows": lists.rows(match_ids[:OWN_SHOWN]), "more": len(match_ids) > OWN_SHOWN, "viewer_id": request.user.pk}


def _snapshot(request: HttpRequest) -> Snapshot:
    return Snapshot([request.user.pk or 0], SiteSettings.for_request(request))


def _listing(request: HttpRequest, which: str, page: int = 1) -> Listing:
    get_token(request)  # A first visit has no secret until one is asked for.
    return Listing(which, request.user.pk or 0, page, visitor(request.META["CSRF_COOKIE"]))
