"""What an outsider gets in place of a page for members: mostly the login, but for the ways into a tournament."""

from typing import Any

from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.cache import add_never_cache_headers

from games.lobby.guests import known_player
from games.lobby.views.shortcuts import go, sending_page
from games.membership.outsiders import Outsider
from games.tournaments import outlook
from games.tournaments.models import Tournament
from games.tournaments.views.codes import join_by_code


def turn_away(request: HttpRequest, viewer: Outsider, name: str, route: dict[str, Any]) -> HttpResponse:
    if viewer.is_suspended and request.user.is_authenticated:
        response = go(request, "account_status")
    elif request.method not in ("GET", "HEAD") or "HX-Request" in request.headers:
        response = go(request, redirect_to_login(sending_page(request)).url)
    else:
        response = _way_in(request, viewer, name, route) or redirect_to_login(request.get_full_path())
    add_never_cache_headers(response)
    return response


def _way_in(request: HttpRequest, viewer: Outsider, name: str, route: dict[str, Any]) -> HttpResponse | None:
    if name == "lobby" and Tournament.objects.filter(pk__in=viewer.tournaments[:1], taken_down=False).exists():
        return redirect("tournament", viewer.tournaments[0])
    if name == "join_by_code" and viewer.may_type_a_code():
        response: HttpResponse = join_by_code(request, for_guests=True, **route)
        # Whoever follows a link with a code in it has no digits to mend.
        return None if route and response.status_code >= 400 else response
    if name == "tournament" and (
        tournament := Tournament.open_to_strangers().filter(pk=route["tournament_id"]).first()
    ):
        refusal = outlook.of(tournament, known_player(request)).refusal
        return render(request, "tournaments/join.html", {"tournament": tournament, "refusal": refusal})
    return None
