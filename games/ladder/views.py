from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from games.rules import GAMES


@require_safe
def ladder(request: HttpRequest) -> HttpResponse:
    """The viewer's own progress. A guest has no profile to show it on."""
    return render(request, "ladder/ladder.html", {"games": GAMES.values()})
