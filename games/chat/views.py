from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from games.accounts.models import Player
from games.chat import talk, topics
from games.chat.forms import PHRASES, LineForm
from games.configuration.models import SiteSettings
from games.matches.access import match_or_404
from games.matches.models import Match
from games.push import pages


@require_safe
@never_cache
def log(request: HttpRequest, match_id: str) -> HttpResponse:
    match = match_or_404(request, match_id, imported=False, has_chat=True)
    return render(request, "chat/_log.html", _log_context(request, match))


@require_POST
def say(request: HttpRequest, match_id: str) -> HttpResponse:
    """The line itself comes back through the page's socket."""
    match = match_or_404(request, match_id, imported=False, has_chat=True)
    form = LineForm(request.POST)
    if not isinstance(request.user, Player):
        return _refusal(request, {"cause": "visitor"}, 403)
    if not form.is_valid():
        return _refusal(request, {"form": form}, 400)
    try:
        talk.say(match, request.user, form.cleaned_data["text"], form.cleaned_data["key"])
    except talk.CannotSay as refusal:
        if refusal.cause in ("off", "phrases"):
            # Their page is older than the setting.
            pages.nudge(topics.one_player(match.id, request.user.pk), "chat")
        return _refusal(request, {"cause": refusal.cause}, 429 if refusal.cause == "too_fast" else 403)
    return HttpResponse()


def panel_context(request: HttpRequest, match: Match, playable: bool) -> dict[str, Any]:
    """For a page that includes chat/_chat.html."""
    followed = [topics.everybody(match.id)]
    if request.user.pk:
        followed.append(topics.one_player(match.id, request.user.pk))
    # A visitor's socket has no name to be left out by, and its browser may yet take the seat as a new guest.
    may_yet_sit_unseen = not request.user.pk and match.status == Match.Status.OPEN
    if not playable and not may_yet_sit_unseen:
        followed.append(topics.spectators(match.id))
    return _log_context(request, match) | {
        "followed": followed,
        "misses_spectators": may_yet_sit_unseen,
        "closed": talk.is_closed(match),
        "may_speak": isinstance(request.user, Player)
        and not talk.is_shut_out(match, request.user, SiteSettings.for_request(request)),
        "phrases": PHRASES,
    }


def _log_context(request: HttpRequest, match: Match) -> dict[str, Any]:
    viewer_id = request.user.pk
    blocked_here = match.seats.filter(player__blocks_received__blocker=viewer_id).select_related("player")
    return {
        "match": match,
        "viewer_id": viewer_id,
        "lines": talk.lines_for(match, viewer_id, SiteSettings.for_request(request)),
        "blocked_seats": blocked_here if viewer_id else (),
    }


def _refusal(request: HttpRequest, context: dict[str, Any], status: int) -> HttpResponse:
    return render(request, "chat/refusal.txt", context, status=status, content_type="text/plain; charset=utf-8")
