"""The front page and its lists."""

import json
from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from games.accounts.models import Block
from games.lobby import lists, regions
from games.lobby.forms import BotForm, TableForm
from games.lobby.guests import known_player
from games.lobby.views.shortcuts import fragment, stamped
from games.push import pages
from games.rules import GAMES

OWN_SHOWN = 5
A_PAGE = 25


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


def live_lists(request: HttpRequest) -> dict[str, Any]:
    estranged = _estranged(request)
    # The viewer's own tables have a list to themselves.
    current = regions.render(estranged | {request.user.pk or 0})
    shown = {name.removeprefix("lobby-").replace("-", "_"): html for name, html in current.items()}
    return {"regions": shown, "sifted": bool(estranged)}


@require_safe
@never_cache
def catch_up(request: HttpRequest) -> HttpResponse:
    """For a page whose socket has just opened."""
    current = regions.render()
    pages.swap(regions.SHOWN, json.dumps({name: regions.digest(html) for name, html in current.items()}))
    return HttpResponse(regions.swaps(current))


@require_safe
@never_cache
def sifted(request: HttpRequest) -> HttpResponse:
    """The open tables for somebody with a block. Sifted here, so that no page is told who blocks its viewer."""
    return HttpResponse(regions.swaps({"lobby-sifted": live_lists(request)["regions"]["open"]}))


@require_safe
@never_cache
def own(request: HttpRequest) -> HttpResponse:
    return fragment(request, "lobby/_own.html", _own(request))


@require_safe
@never_cache
def whole_list(request: HttpRequest, which: str) -> HttpResponse:
    player = known_player(request)
    if which == "own":
        match_ids = lists.own_ids(player) if player else []
    else:
        match_ids = lists.open_ids() if which == "open" else lists.running_ids()
        pages.swap(regions.WHOLE_LIST_SHOWN, json.dumps({which: regions.digest(" ".join(match_ids))}))
        if which == "open" and (estranged := _estranged(request)):
            match_ids = lists.open_ids(estranged)
    page = Paginator(match_ids, A_PAGE).get_page(request.GET.get("page"))
    rows = (lists.rows_with_ratings if which == "open" else lists.rows)(list(page))
    context = {"which": which, "page": page, "rows": rows, "viewer_id": player and player.pk}
    return render(request, "lobby/list.html", context | {"topic": regions.WHOLE_LISTS})


def _own(request: HttpRequest) -> dict[str, Any]:
    player = known_player(request)
    match_ids = lists.own_ids(player) if player else []
    return {"rows": lists.rows(match_ids[:OWN_SHOWN]), "more": len(match_ids) > OWN_SHOWN, "viewer_id": request.user.pk}


def _estranged(request: HttpRequest) -> set[int]:
    player = known_player(request)
    return Block.estranged_from(player.pk) if player else set()
