from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_safe

from games.configuration.models import LEGAL_TITLES, LegalPage
from games.rules import GAMES


@require_safe
def first_rules(request: HttpRequest) -> HttpResponse:
    return redirect("rules", next(iter(GAMES)))


@require_safe
def rules(request: HttpRequest, game: str) -> HttpResponse:
    if game not in GAMES:
        raise Http404
    return render(request, f"rules/{game}/rules.html", {"game": GAMES[game], "games": GAMES.values()})


@require_safe
def legal(request: HttpRequest, slug: str) -> HttpResponse:
    page = get_object_or_404(LegalPage, slug=slug)
    return render(request, "boards/legal.html", {"title": LEGAL_TITLES[slug], "text": page.text})
