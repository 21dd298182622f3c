from collections.abc import Mapping
from typing import Any

from django import template
from django.conf import settings
from django.http import HttpRequest

from games.accounts.models import Block
from games.engine.game import AnyGame
from games.lobby import rematches, wording
from games.matches.models import Match

register = template.Library()


@register.simple_tag
def variations(game: AnyGame, options: Mapping[str, bool]) -> list[str]:
    return wording.variations(game, options)


@register.simple_tag
def invitation(request: HttpRequest, match: Match) -> dict[str, Any]:
    host = match.seats.select_related("player").get(number=0)
    path = match.get_absolute_url()
    return {
        "host": host,
        "link": settings.SITE_URL + path if settings.SITE_URL else request.build_absolute_uri(path),
        "estranged": bool(request.user.pk and host.player_id in Block.estranged_from(request.user.pk)),
    }


@register.simple_tag
def running_score(match: Match) -> rematches.Score:
    return rematches.score(match)
