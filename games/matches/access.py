"""Finding a match for a view that shows some part of it."""

from typing import Any

from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404

from games.matches.models import Match


def match_or_404(request: HttpRequest, match_id: str, **conditions: Any) -> Match:
    """To anybody but its own players, a private match is not there."""
    match = get_object_or_404(Match, pk=match_id, **conditions)
    if not match.is_open_to(request.user.pk):
        raise Http404
    return match
