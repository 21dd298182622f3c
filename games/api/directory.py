"""The page of bots that can be challenged now."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from games.api import online
from games.configuration.lists import no_lists, sees_lists
from games.lobby.views.shortcuts import fragment, stamped
from games.rules import GAMES

SHOWN = 100


@require_safe
@never_cache
def bots(request: HttpRequest) -> HttpResponse:
    """The page polls, since a program that stops asking sends no word of it."""
    if not sees_lists(request):
        return no_lists(request)
    found = list(online.challengeable(request.user.pk)[: SHOWN + 1])
    context = {
        "bots": [(bot, online.is_polling(bot)) for bot in found[:SHOWN]],
        "has_more": len(found) > SHOWN,
        "game": next(iter(GAMES)),
    }
    if "have" in request.GET:
        return fragment(request, "api/_online.html", context)
    return render(request, "api/bots.html", {"rows": stamped(render_to_string("api/_online.html", context, request))})
