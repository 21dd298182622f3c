from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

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
@cache_control(public=True, max_age=24 * 3600)
def manifest(request: HttpRequest) -> HttpResponse:
    """Lets a phone add the site to its home screen."""
    return render(request, "boards/manifest.webmanifest", content_type="application/manifest+json")
