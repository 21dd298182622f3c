"""A tournament's page, and what it links to and loads."""

import io
import time
from ipaddress import ip_address
from typing import Any
from urllib.parse import urlsplit

import segno
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import cache_control, never_cache
from django.views.decorators.http import require_safe

from games.boards.links import public_link
from games.configuration.models import SiteSettings
from games.ratings.paging import page_number
from games.rules import GAMES
from games.tournaments.models import Tournament
from games.tournaments.regions import Audience, Snapshot
from games.tournaments.views.shortcuts import tournament_or_404


@require_safe
@never_cache
def tournament(request: HttpRequest, tournament_id: str) -> HttpResponse:
    snapshot = Snapshot(tournament_or_404(request, tournament_id))
    own_page = snapshot.page_of(request.user.pk)
    if request.GET.get("page") == "own":
        return redirect(f"{request.path}?page={own_page or 1}#player-{request.user.pk}")
    context = shared_context(request, snapshot, page_number(request)) | {"is_entered": bool(own_page)}
    return render(request, "tournaments/tournament.html", context)


def shared_context(request: HttpRequest, snapshot: Snapshot, page: int) -> dict[str, Any]:
    """Of the tournament's page and the projector's."""
    found: Tournament = snapshot.tournament
    audience = Audience(found.pk, page, organising=request.user.pk == found.organiser_id)
    link = public_link(request, found.get_absolute_url())
    return {
        "tournament": found,
        "takes_guests": found.takes_guests(SiteSettings.for_request(request)),
        "game": GAMES[found.game],
        "audience": audience,
        "regions": snapshot.regions(audience),
        "link": link,
        "join_address": public_link(request, reverse("join_by_code")).partition("://")[2].rstrip("/"),
        "is_local": _is_loopback(urlsplit(link).hostname or ""),
    }


def _is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


@require_safe
def entrant(request: HttpRequest, tournament_id: str, entrant_id: int) -> HttpResponse:
    """All of one entrant's results, of which the standings have only the latest."""
    snapshot = Snapshot(tournament_or_404(request, tournament_id))
    placing = next((one for one in snapshot.standings if one.entrant.pk == entrant_id), None)
    if not placing:
        raise Http404
    context = {
        "tournament": snapshot.tournament,
        "results": snapshot.results_of(placing.entrant),
        **placing._asdict(),
    }
    return render(request, "tournaments/entrant.html", context)


@require_safe
@cache_control(private=True, max_age=3600)
def qr_code(request: HttpRequest, tournament_id: str) -> HttpResponse:
    link = public_link(request, tournament_or_404(request, tournament_id).get_absolute_url())
    picture = io.BytesIO()
    segno.make_qr(link).save(picture, kind="svg", light="#fff", omitsize=True)
    return HttpResponse(picture.getvalue(), content_type="image/svg+xml")


@require_safe
@never_cache
def now(request: HttpRequest) -> HttpResponse:
    """Countdowns go by the server's clock, since a phone's may be minutes out."""
    return JsonResponse({"now": round(time.time() * 1000)})
