from django import template
from django.http import HttpRequest
from django.template.loader import render_to_string

from games.lobby.guests import known_player
from games.lobby.views.shortcuts import stamped
from games.tournaments import codes, joining, outlook
from games.tournaments.models import Tournament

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
