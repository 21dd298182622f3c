from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from games.boards.render import board_context
from games.chat.views import panel_context
from games.configuration.models import SiteSettings
from games.engine.scene import scene
from games.live import registry
from games.live.regions import against_bot, all_regions, room
from games.matches import log
from games.matches.models import Match
from games.matches.terms import terms_of
from games.push import presence
from games.tournaments import tables


@require_safe
@never_cache
def table(request: HttpRequest, match_id: str) -> HttpResponse:
    match = get_object_or_404(Match, pk=match_id)
    if not match.is_open_to(request.user.pk):
        return render(request, "matches/private.html", status=404)
    if match.imported:
        return redirect(f"{match.get_absolute_url()}replay/")
    state, terms = log.current_state(match), terms_of(match)
    seat = terms.seat_of(request.user.pk)
    seen = scene(state, seat)
    regions = all_regions(seen, terms, presence.members(room(match.id)))
    site_has_chat = SiteSettings.for_request(request).chat != SiteSettings.Chat.OFF
    context: dict[str, object] = {
        "match": match,
        "seat": seat,
        "sitters": terms.sitters,
        "against_bot": against_bot(terms),
        "has_chat": match.has_chat and site_has_chat and not against_bot(terms),
        "part": match.tournament and tables.part_of(match, request),
        "before_deal": seen.phase == "waiting",
        "playable": seat is not None,
        "now": max(registry.current.get().time_of(terms.id, terms.created_ms).now(), state.at),
    }
    context |= board_context(seen, regions)
    if context["has_chat"]:
        context |= panel_context(request, match, playable=seat is not None)
    return render(request, "site/table.html", context)
