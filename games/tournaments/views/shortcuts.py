from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404

from games.tournaments.models import Tournament


def tournament_or_404(request: HttpRequest, tournament_id: str) -> Tournament:
    """One that is taken down is there only for staff."""
    tournament = get_object_or_404(Tournament.objects.select_related("organiser"), pk=tournament_id)
    if tournament.taken_down and not request.user.is_staff:
        raise Http404
    return tournament
