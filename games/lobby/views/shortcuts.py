"""What the lobby's views have in common."""

import re
from collections.abc import Callable
from functools import wraps
from hashlib import sha256
from typing import Any, Concatenate, ParamSpec, TypeAlias
from urllib.parse import urlsplit

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render, resolve_url
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.html import format_html
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRedirect, reswap, retarget, trigger_client_event

from games.accounts import limits, repeats
from games.accounts.guests import TooManyGuests
from games.accounts.models import Player
from games.engine.game import AnyGame
from games.lobby import playing
from games.lobby.guests import GuestsOff, known_player, needs_account
from games.lobby.services import Refused
from games.matches.models import Match, Seat
from games.matches.seating import CannotSit
from games.rules import GAMES

P = ParamSpec("P")
View: TypeAlias = Callable[Concatenate[HttpRequest, P], HttpResponse]

TABLES_A_MINUTE = 30
CSRF_TOKEN = re.compile(r'name="csrfmiddlewaretoken" value="\w+"')


class StillPlaying(Exception):
    def __init__(self, match_id: str) -> None:
        self.match_id = match_id


def game_or_404(name: str) -> AnyGame:
    if name not in GAMES:
        raise Http404
    return GAMES[name]


def action(view: View[P]) -> View[P]:
    """A POST that, if turned down, says why: in the lobby, or with the field `stay` on the page that sent it."""

    @wraps(view)
    def act(request: HttpRequest, /, *args: P.args, **kwargs: P.kwargs) -> HttpResponse:
        try:
            return view(request, *args, **kwargs)
        except StillPlaying as warning:
            return _warn(request, warning.match_id)
        except (CannotSit, Refused) as refusal:
            return _refuse(request, refusal)
        except TooManyGuests:
            return _refuse(request, Refused("guests"))
        except GuestsOff:
            table = kwargs.get("match_id")
            return send_to_login(request, reverse("table", args=[table]) if table else sending_page(request))

    return require_POST(act)


def send_to_login(request: HttpRequest, back: str) -> HttpResponse:
    """The answer to GuestsOff."""
    messages.info(request, render_to_string("lobby/refusal.txt", {"cause": "guests_off"}).strip())
    return go(request, reverse("account_login", query={"next": back}))


def sending_page(request: HttpRequest) -> str:
    """The address of a POST is nothing to come back to."""
    page = request.headers.get("HX-Current-URL") or request.headers.get("Referer", "")
    # The warning against leaving a match is itself the answer to a POST.
    if "anyway" in request.POST or not url_has_allowed_host_and_scheme(page, request.get_host()):
        return reverse("lobby")
    return urlsplit(page)._replace(scheme="", netloc="").geturl() or reverse("lobby")


def confirm_leaving(request: HttpRequest) -> None:
    """Before taking a player to another match. Raises GuestsOff or, unless they have answered it, StillPlaying."""
    if needs_account(request):
        raise GuestsOff
    player = known_player(request)
    if player and "anyway" not in request.POST and (match_id := playing.against_somebody(player.pk)):
        raise StillPlaying(match_id)


def _warn(request: HttpRequest, match_id: str) -> HttpResponse:
    other = Seat.objects.filter(match=match_id).exclude(player=request.user.pk).select_related("match", "player").get()
    context = {"match": other.match, "other": other, "dealt": other.match.events.filter(type="dealt").exists()}
    if "HX-Request" not in request.headers:
        return render(request, "lobby/still_playing.html", context)
    return reswap(retarget(render(request, "lobby/_still_playing_dialog.html", context), "body"), "beforeend")


def _refuse(request: HttpRequest, refusal: CannotSit | Refused) -> HttpResponse:
    why = render_to_string("lobby/refusal.txt", {"cause": refusal.cause, "refusal": refusal}, request).strip()
    if "HX-Request" in request.headers and "stay" in request.POST:
        return trigger_client_event(HttpResponse(status=204), "lobby:refused", {"why": why, "target": "body"})
    messages.error(request, why)
    return go(request, "lobby")


def pace(player: Player) -> None:
    if not limits.allow("table", player.pk, TABLES_A_MINUTE, 60):
        raise Refused("too_fast")


def go(request: HttpRequest, to: Any) -> HttpResponse:
    """A redirect of the whole page, for a form and for htmx alike."""
    if "HX-Request" in request.headers:
        return HttpResponseClientRedirect(resolve_url(to))
    # These views are safe to repeat, and what they refused a moment ago they may now allow.
    return repeats.answer_repeats(redirect(to), False)


def go_to_new_table(request: HttpRequest, match: Match) -> HttpResponse:
    """Its seat may be taken between the halves of a double click, and the second would then open another."""
    return repeats.answer_repeats(go(request, match), "page_view" in request.POST)


def fragment(request: HttpRequest, template: str, context: dict[str, Any]) -> HttpResponse:
    """No content if the page has just this already, so that nothing is swapped under a finger or read out again."""
    html = render_to_string(template, context, request)
    if request.GET.get("have") == digest(html):
        return HttpResponse(status=204)
    return HttpResponse(stamped(html))


def digest(html: str) -> str:
    """Without the forms' token, which is masked afresh each time."""
    return sha256(CSRF_TOKEN.sub("", html).encode()).hexdigest()[:16]


def stamped(html: str) -> str:
    return format_html('{}<input type="hidden" name="have" value="{}">', html, digest(html))
