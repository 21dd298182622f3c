"""What the lobby's views have in common."""

from collections.abc import Callable
from functools import wraps
from typing import Any, Concatenate, ParamSpec, TypeAlias

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, resolve_url
from django.template.loader import render_to_string
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRedirect

from games.accounts import limits
from games.accounts.guests import TooManyGuests
from games.accounts.models import Player
from games.engine.game import AnyGame
from games.lobby.regions import digest
from games.lobby.tables import Refused
from games.matches.seating import CannotSit
from games.rules import GAMES

P = ParamSpec("P")
View: TypeAlias = Callable[Concatenate[HttpRequest, P], HttpResponse]

TABLES_A_MINUTE = 30


def game_or_404(name: str) -> AnyGame:
    if name not in GAMES:
        raise Http404
    return GAMES[name]


def action(view: View[P]) -> View[P]:
    """A POST that, if turned down, leads to the lobby and says why."""

    @wraps(view)
    def act(request: HttpRequest, /, *args: P.args, **kwargs: P.kwargs) -> HttpResponse:
        try:
            return view(request, *args, **kwargs)
        except (CannotSit, Refused) as refusal:
            cause = refusal.cause
        except TooManyGuests:
            cause = "guests"
        messages.error(request, render_to_string("lobby/refusal.txt", {"cause": cause}).strip())
        return go(request, "lobby")

    return require_POST(act)


def pace(player: Player) -> None:
    if not limits.allow("table", player.pk, TABLES_A_MINUTE, 60):
        raise Refused("too_fast")


def go(request: HttpRequest, to: Any) -> HttpResponse:
    """A redirect of the whole page, for a form and for htmx alike."""
    if "HX-Request" in request.headers:
        return HttpResponseClientRedirect(resolve_url(to))
    return redirect(to)


def fragment(request: HttpRequest, template: str, context: dict[str, Any]) -> HttpResponse:
    """No content if the page has just this already, so that nothing is swapped under a finger or read out again."""
    html = render_to_string(template, context)
    if request.GET.get("have") == digest(html):
        return HttpResponse(status=204)
    return HttpResponse(stamped(html))


def stamped(html: str) -> str:
    return render_to_string("lobby/_stamped.html", {"html": html, "digest": digest(html)})
