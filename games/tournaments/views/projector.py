"""The page for a room's screen, and the table that it shows in a frame, so that a new match reloads only that."""

from csp.decorators import csp_replace
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.cache import never_cache
from django.views.decorators.clickjacking import xframe_options_sameorigin
from django.views.decorators.http import require_safe

from games.boards.render import board_context
from games.engine.scene import scene
from games.live import registry
from games.live.regions import all_regions, room
from games.matches import log
from games.matches.models import Match
from games.matches.terms import terms_of
from games.push import presence
from games.tournaments.regions import Snapshot
from games.tournaments.views.shortcuts import tournament_or_404
from games.tournaments.views.tournament import shared_context


@require_safe
@never_cache
def projector(request: HttpRequest, tournament_id: str) -> HttpResponse:
    snapshot = Snapshot(tournament_or_404(request, tournament_id))
    return render(request, "tournaments/projector.html", shared_context(request, snapshot, page=0))


@require_safe
@never_cache
@xframe_options_sameorigin
@csp_replace({"frame-ancestors": ["'self'"]})  # type: ignore[arg-type]
def projected_table(request: HttpRequest, tournament_id: str, match_id: str) -> HttpResponse:
    """As a spectator sees it, whoever asks."""
    match = get_object_or_404(Match, pk=match_id, tournament=tournament_or_404(request, tournament_id).pk)
    state, terms = log.current_state(match), terms_of(match)
    seen = scene(state, None)
    now = max(registry.current.get().time_of(terms.id, terms.created_ms).now(), state.at)
    context = board_context(seen, all_regions(seen, terms, presence.members(room(match.id))))
    return render(request, "tournaments/projected_table.html", context | {"match": match, "now": now})
