from typing import Any

from django import template
from django.http import HttpRequest

from games.chat import talk, topics
from games.chat.forms import PHRASES
from games.chat.views import log_context
from games.matches.models import Match

register = template.Library()


@register.inclusion_tag("chat/_chat.html")
def chat_panel(request: HttpRequest, match: Match, playable: bool) -> dict[str, Any]:
    followed = [topics.everybody(match.id)]
    if request.user.pk:
        followed.append(topics.one_player(match.id, request.user.pk))
    # A visitor's socket has no name to be left out by, and its browser may yet take the seat as a new guest.
    may_yet_sit_unseen = not request.user.pk and match.status == Match.Status.OPEN
    if not playable and not may_yet_sit_unseen:
        followed.append(topics.spectators(match.id))
    return log_context(request, match) | {
        "request": request,
        "user": request.user,
        "playable": playable,
        "followed": followed,
        "misses_spectators": may_yet_sit_unseen,
        "closed": talk.is_closed(match),
        "phrases": PHRASES,
    }
