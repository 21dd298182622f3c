from django import template
from django.http import HttpRequest
from django.template.loader import render_to_string
from django.urls import reverse

from games.lobby.guests import known_player
from games.lobby.views.shortcuts import stamped
from games.tournaments import codes, joining, outlook
from games.tournaments.models import Entrant, Tournament

register = template.Library()


@register.simple_tag
def entry(request: HttpRequest, tournament: Tournament) -> str:
    """As the page will fetch it again. The page shows the code, which so becomes known at this address."""
    codes.mark_seen(request, tournament)
    context = {"tournament": tournament, "outlook": outlook.of(tournament, known_player(request))}
    return stamped(render_to_string("tournaments/_outlook.html", context, request))


@register.simple_tag
def is_entered(request: HttpRequest) -> bool:
    return joining.is_entered(known_player(request))


@register.filter
def is_called(request: HttpRequest) -> bool:
    """To a match other than the one whose page this is."""
    called_to = Entrant.objects.filter(player=request.user.pk, match__isnull=False).values_list("match", flat=True)
    return any(request.path != reverse("table", args=[match_id]) for match_id in called_to)
