from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from games.tournaments import spreadsheet, standings
from games.tournaments.models import Tournament


@require_safe
@never_cache
def standings_json(request: HttpRequest, tournament_id: str) -> HttpResponse:
    tournament = get_object_or_404(Tournament, pk=tournament_id, taken_down=False)
    places = [
        {"place": place, "name": entrant.player.name, **entrant.score._asdict()}
        for place, entrant in standings.of(tournament)
    ]
    matches = (
        tournament.pairings.exclude(match=None).order_by("match__created_at", "pk").values_list("match", flat=True)
    )
    terms = {name: getattr(tournament, name) for name in ("id", "name", "game", "format", "state")}
    return JsonResponse(terms | {"standings": places, "matches": list(matches)})


@require_safe
@never_cache
def standings_csv(request: HttpRequest, tournament_id: str) -> HttpResponse:
    tournament = get_object_or_404(Tournament, pk=tournament_id, taken_down=False)
    name = f"{slugify(tournament.name) or 'tournament'}-{tournament.pk}.csv"
    headers = {"Content-Type": "text/csv; charset=utf-8", "Content-Disposition": content_disposition_header(True, name)}
    return HttpResponse(spreadsheet.of(standings.of(tournament)), headers=headers)
